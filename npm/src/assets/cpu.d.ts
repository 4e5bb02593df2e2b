// scripts/build-js.js writes this module.
declare const glue: import("../instance.js").Glue;
export default glue;
