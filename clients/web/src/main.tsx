import { render } from "preact";
import { App } from "./App";
import "./page.css";

render(<App />, document.body);
