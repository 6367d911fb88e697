-- LLVM and rustc write `*.mir` files too, so a dump is told by its banner or by its first block.
local function dump_or_not(_, buffer)
  local lines = buffer and buffer > 0 and vim.api.nvim_buf_get_lines(buffer, 0, 500, false) or {}
  for number, line in ipairs(lines) do
    if line:match('^%-%-%-') then
      return nil
    end
    local opens_function = line:match('^%s*define .*@.*{%s*$') and (lines[number + 1] or ''):match('^%s*bb%d+:')
    if opens_function or line:match('^; MIR Module:') then
      return 'hakorune-mir'
    end
  end
end

vim.filetype.add({
  extension = { hako = 'hako' },
  pattern = { ['.*%.mir'] = { dump_or_not, { priority = 1 } } },
})

vim.lsp.enable('nyllvm')
