/** Makes `process.execPath` act as Node in desktop VS Code, so that the user needs none on PATH. */
export const RUN_AS_NODE = { ELECTRON_RUN_AS_NODE: '1' };
