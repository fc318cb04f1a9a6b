import js from '@eslint/js';
import globals from 'globals';

// Some scripts hand functions to a browser to run.
export default [js.configs.recommended, { languageOptions: { globals: { ...globals.node, ...globals.browser } } }];
