/** The folder of the built pages, for the option `pages` of `createApi()` and `serveApi()`. */
export declare const pages: string;
