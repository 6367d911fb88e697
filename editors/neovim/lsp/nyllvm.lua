local views = { 'ir', 'optimized', 'asm', 'mir' }

local function add_commands(client, buffer)
  local function execute(command, argument, handler)
    local arguments = { vim.uri_from_bufnr(buffer), argument }
    client:exec_cmd({ title = command, command = command, arguments = arguments }, { bufnr = buffer }, handler)
  end

  vim.api.nvim_buf_create_user_command(buffer, 'MirView', function(call)
    execute('nyllvm.showView', call.fargs[1] or 'ir')
  end, {
    nargs = '?',
    complete = function()
      return views
    end,
    desc = 'Show this MIR as LLVM IR, optimised IR, assembly or compact MIR',
  })

  vim.api.nvim_buf_create_user_command(buffer, 'MirObject', function(call)
    local path = call.fargs[1] and vim.fn.fnamemodify(call.fargs[1], ':p')
    execute('nyllvm.emitObject', path, function(failure, object)
      if failure then
        vim.notify(failure.message, vim.log.levels.ERROR)
      else
        vim.notify(('Wrote %s (%d bytes)'):format(object.path, object.bytes))
      end
    end)
  end, { nargs = '?', complete = 'file', desc = 'Compile this MIR to an object file' })

  vim.api.nvim_buf_create_user_command(buffer, 'MirCompare', function(call)
    local source = call.fargs[1] and vim.uri_from_fname(vim.fn.fnamemodify(call.fargs[1], ':p'))
    local params = { textDocument = { uri = vim.uri_from_bufnr(buffer) }, source = source }
    client:request('nyllvm/compare', params, function(failure, result)
      vim.notify((failure or result).message, failure and vim.log.levels.ERROR)
    end, buffer)
  end, { nargs = '?', complete = 'file', desc = 'Run this MIR beside its source, and mark where they part' })
end

-- A source's verdicts come with its diagnostics.
local function show_lenses(buffer)
  vim.api.nvim_create_autocmd({ 'BufEnter', 'DiagnosticChanged', 'InsertLeave' }, {
    group = vim.api.nvim_create_augroup('nyllvm-lenses-' .. buffer, {}),
    buffer = buffer,
    callback = function()
      vim.lsp.codelens.refresh({ bufnr = buffer })
    end,
  })
end

---@type vim.lsp.Config
return {
  cmd = { 'nyllvm-lsp', '--stdio' },
  -- The server tells MIR from other JSON by itself, and says nothing about the rest.
  filetypes = { 'json', 'hakorune-mir', 'hako' },
  root_markers = { 'nyllvm.toml', '.git' },
  on_attach = function(client, buffer)
    add_commands(client, buffer)
    if vim.bo[buffer].filetype == 'hako' then
      show_lenses(buffer)
    end
  end,
}
