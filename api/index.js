// Vercel looks for functions in this folder. vercel.json sends every path here.
export { default } from "../dist/vercel.js";
