-- Run by neovim.rs on a faulty file. Prints what it saw as JSON.

local function wait_for(what, look)
  local seen
  assert(vim.wait(120000, function()
    seen = look()
    return seen ~= nil
  end, 10), 'gave up waiting for ' .. what)
  return seen
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), '\n')
end

vim.lsp.config('nyllvm', { settings = { nyllvm = { compiler = { enabled = true, path = './hakorune' } } } })

vim.cmd.edit('a.json')
local buffer = vim.api.nvim_get_current_buf()
local fault = wait_for('a diagnostic', function()
  return vim.diagnostic.get(buffer)[1]
end)
local place = { fault.lnum, fault.col, fault.end_lnum, fault.end_col }
local token = vim.api.nvim_buf_get_text(buffer, place[1], place[2], place[3], place[4], {})[1]

vim.api.nvim_buf_set_text(buffer, place[1], place[2], place[3], place[4], { '5' })
wait_for('the diagnostic to go', function()
  return #vim.diagnostic.get(buffer) == 0 or nil
end)

vim.fn.search([["id": \zs13]])
vim.lsp.buf.hover()
local float = wait_for('a hover', function()
  return vim.b[buffer].lsp_floating_preview
end)
local hover = text_of(vim.api.nvim_win_get_buf(float))

vim.cmd.MirView('mir')
local view = wait_for('a view', function()
  return vim.api.nvim_get_current_buf() ~= buffer and text_of(0) or nil
end)

local others = {}
for _, name in ipairs({ 'dump.mir', 'app.hako' }) do
  vim.cmd.edit(name)
  local first = wait_for('a diagnostic in ' .. name, function()
    return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })[1]
  end)
  table.insert(others, { vim.bo.filetype, first.code, first.lnum + 1 })
end

local source = vim.api.nvim_get_current_buf()
local verdict = wait_for('a verdict', function()
  return vim.iter(vim.lsp.codelens.get(source)):find(function(lens)
    return lens.command.title:match('proved')
  end)
end)
vim.fn.search([[turn = turn \zs+]])
vim.lsp.buf.hover()
local statement = text_of(vim.api.nvim_win_get_buf(wait_for('a hover in the source', function()
  return vim.b[source].lsp_floating_preview
end)))

local dumps = vim.tbl_filter(function(name)
  vim.cmd.edit(name)
  return vim.bo.filetype == 'hakorune-mir'
end, { 'rustc.mir', 'llvm.mir', 'logged.mir', 'pasted.mir' })

wait_for('the commands', function()
  return vim.api.nvim_buf_get_commands(0, {}).MirCompare
end)
vim.cmd.MirCompare('tree.ast.json')
local difference = wait_for('a difference', function()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })[1]
end)
table.insert(others, { vim.bo.filetype, difference.code, difference.lnum + 1 })

local seen = { code = fault.code, token = token, hover = hover, view = view, others = others, dumps = dumps }
seen.verdict, seen.statement = verdict.command.title, statement
io.stdout:write(vim.json.encode(seen))
