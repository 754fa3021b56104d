"use strict";

const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = MOMENT.format(new Date(time.dateTime));
    time.title = time.dateTime;
  }
}

// The token is after the #, so it reaches no log. It is taken out of the browser's history too.
function signInFromLink() {
  const form = document.getElementById("sign-in");
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (form && token) {
    history.replaceState(null, "", location.pathname);
    form.elements.token.value = token;
    form.submit();
  }
}

function showOffline(offline) {
  document.getElementById("offline").hidden = !offline;
}

let gridScroll = 0;

document.addEventListener("htmx:beforeSwap", (event) => {
  gridScroll = document.getElementById("grid")?.scrollLeft ?? 0;
  // A page that refreshed itself would take away the text that its reader has selected.
  if (event.detail.requestConfig.verb === "get" && !getSelection().isCollapsed) {
    event.detail.shouldSwap = false;
  }
});

document.addEventListener("htmx:afterSwap", (event) => {
  showLocalTimes();
  document.getElementById("grid")?.scrollTo(gridScroll, 0);
  if (event.detail.requestConfig.verb === "post") {
    document.querySelector("[data-reveal]")?.scrollIntoView({ block: "center" });
  }
});

document.addEventListener("htmx:afterRequest", (event) => showOffline(!event.detail.successful));

showLocalTimes();
signInFromLink();
