import { render } from "preact";
import { App } from "./App";
import "./styles/page.css";

render(<App />, document.body);
