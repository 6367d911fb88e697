vim.lsp.enable('nyllvm')
