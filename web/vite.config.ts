import { defineConfig } from "vite";
import { readyTasks } from "./ready-tasks.ts";

const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self'",
  "connect-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

export default defineConfig({
  base: "./",
  // The policy refuses data: URLs.
  build: { assetsInlineLimit: 0 },
  // A worker obeys a header, and not the page's meta tag.
  preview: { headers: { "Content-Security-Policy": POLICY } },
  plugins: [
    readyTasks(),
    {
      name: "content-security-policy",
      apply: "build",
      transformIndexHtml: () => [{ tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: POLICY } }],
    },
  ],
});
