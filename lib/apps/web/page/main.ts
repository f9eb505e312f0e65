// One script serves both pages: a report carries its data, and the live page has a server.
import "uplot/dist/uPlot.min.css";
import "./style.css";
import { inflate } from "./data/unpack";
import { LivePage } from "./live/live";
import { type Report, ReportPage } from "./report/report";

const embedded = document.getElementById("report")?.textContent;
if (embedded) void inflate(embedded).then((report) => new ReportPage(report as Report));
else void new LivePage().run();
