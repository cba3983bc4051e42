/** Inline, so that the page is whole where a proxy lets only the OAuth routes through. */
export const STYLE = `
:root { color-scheme: light dark; }
body { font: 15px/1.5 system-ui, sans-serif; }
`;
