-- LLVM and rustc write `*.mir` files too. LLVM's is YAML that may quote IR, and rustc's has no `define`.
local function dump_or_not(_, buffer)
  -- A dump may come after a long log.
  local lines = buffer and buffer > 0 and vim.api.nvim_buf_get_lines(buffer, 0, 10000, false) or {}
  local follows_heading = false
  for _, line in ipairs(lines) do
    if vim.startswith(line, '--- |') then
      return nil
    elseif line:match('^%s*; MIR Module:') or follows_heading and line:match('^%s*bb%d+:') then
      return 'hakorune-mir'
    elseif line:match('^%s*[^%s;]') then
      follows_heading = line:match('^%s*define .*@.*{%s*$')
    end
  end
end

vim.filetype.add({
  extension = { hako = 'hako' },
  pattern = { ['.*%.mir'] = { dump_or_not, { priority = 1 } } },
})

vim.lsp.enable('nyllvm')
