/** The entry of the canvas's own chunk. Nothing else in this folder may be imported from outside it. */
export { CanvasEditor } from "./CanvasEditor";
export { Drawing } from "./Drawing";
