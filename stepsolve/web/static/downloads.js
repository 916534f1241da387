// A menu that downloads in each format.
import { button, page, post, say, toast } from "./common.js";

async function download(job, request) {
  toast(say("preparing"));
  const response = await post(job, request);
  const link = document.createElement("a");
  link.download = /filename="(.*)"/.exec(response.headers.get("Content-Disposition"))[1];
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  toast(say("downloaded", { name: link.download }));
}

/** Gives the function that lists the formats, in the page's language. */
export function downloadMenu(menu, job, request, failed) {
  function close() {
    menu.open = false;
    menu.firstElementChild.focus();
  }

  function choose(format) {
    close();
    download(job, { ...request(), format }).catch((error) => {
      toast("");
      failed(error);
    });
  }

  menu.addEventListener("keydown", (event) => event.key === "Escape" && close());
  document.addEventListener("click", (event) => (menu.open &&= menu.contains(event.target)));
  return () => menu.lastElementChild.replaceChildren(...page.formats.map((each) => button(say(`format.${each}`), () => choose(each))));
}
