// A conversation: its turns, the one in progress, and the box for the next.

import { answerView } from "./answer.js";
import { call, once, stream, wasStopped } from "./api.js";
import { composer } from "./composer.js";
import { toast } from "./dialogs.js";
import { announce, button, fill, h, message, notice } from "./dom.js";
import { address, go, load, setTitle } from "./navigation.js";
import { progress } from "./progress.js";
import { refreshThreads } from "./sidebar.js";

/** Either a stored `thread`, or the `opening` of a new one: a question, a metric query or SQL. */
export function conversationPage({ thread, opening, signal }) {
  const turns = h("div.turns");
  let running;

  // What the parts of an answer can do next.
  const session = {
    signal,
    ask: (question) => run(question, "ask", { question }),
    measure: (query, label = "Changing the reading") => run(label, "measure", { query }),
    drill: (turn, result, row, label) => run(`Breaking down ${label}`, "drill", { turn, result, row }),
    sql: (sql, onfailure) => run("My own SQL", "sql", { sql }, onfailure),
  };
  const box = composer({ placeholder: "Ask a follow-up", onask: session.ask, onstop: () => running?.abort() });

  const turnView = (question, body) => h("article.turn", h("h2.asked", { dir: "auto", tabindex: -1 }, question), body);

  async function run(label, path, body, onfailure) {
    if (running) return toast("Wait for this answer, or stop it first.");
    running = new AbortController();
    box.setBusy(true);
    const steps = progress();
    const view = turnView(label, steps.element);
    turns.append(view);
    view.scrollIntoView();
    if (!box.form.contains(document.activeElement)) view.firstChild.focus({ preventScroll: true });
    try {
      const request = {
        body: { ...body, thread },
        query: { display: true },
        on: steps.on,
        signal: AbortSignal.any([signal, running.signal]),
      };
      const [answer, overview] = await Promise.all([stream(path, request), once("overview")]);
      fill(view.firstChild, heading(answer));
      steps.element.replaceWith(answerView(answer, { ...session, overview }, steps.taken));
      closeEarlierReplies();
      announce(answer.text.split("\n\n")[0]);
      if (!thread) started(answer);
      refreshThreads();
      // Another tab has added a turn, which this answer may build on.
      if (answer.turn >= turns.querySelectorAll(".answer").length) go(address(`/t/${thread}`));
    } catch (error) {
      const again = () => {
        if (!running) view.remove();
        run(label, path, body);
      };
      steps.element.replaceWith(failure(error, again));
      if (onfailure && !wasStopped(error)) {
        view.remove();
        onfailure(error);
      }
    } finally {
      running = null;
      box.setBusy(false);
    }
  }

  /** A reply is read against the latest turn, so one to an earlier question back would mean something else. */
  function closeEarlierReplies() {
    for (const replies of turns.querySelectorAll(".turn:not(:last-child) .replies")) replies.disabled = true;
  }

  function started(answer) {
    thread = answer.thread;
    history.pushState(null, "", address(`/t/${thread}`));
    setTitle(answer.question);
  }

  const onkeydown = ({ key, target }) => key === "Escape" && !target.closest(".menu") && running?.abort();
  const page = h(
    "div.page.conversation",
    { onkeydown },
    h("h1.unseen", "Conversation"),
    turns,
    h("div.dock", box.form),
  );
  if (opening) {
    setTitle("New question");
    if (opening.query) session.measure(opening.query, opening.label);
    else if (opening.sql) session.sql(opening.sql);
    else session.ask(opening.question);
    return page;
  }
  setTitle("Conversation");
  box.form.hidden = true;
  load(turns, "Opening the conversation", async () => {
    const [stored, overview] = await Promise.all([
      call(`threads/${thread}`, { query: { display: true }, signal }),
      once("overview"),
    ]);
    setTitle(stored.title);
    box.form.hidden = false;
    return stored.turns.map((answer) => turnView(heading(answer), answerView(answer, { ...session, overview })));
  }).then(() => {
    closeEarlierReplies();
    turns.querySelector(".turn:last-child")?.scrollIntoView();
  });
  return page;
}

/** A changed reading is named for its period, whose dates in brackets are too much for a heading. */
function heading({ question, results }) {
  const period = results.at(-1)?.reading?.period;
  return period && question.endsWith(period)
    ? question.slice(0, -period.length) + period.replace(/ \(.*?\)/g, "")
    : question;
}

function failure(error, again) {
  if (wasStopped(error))
    return notice("info", "Stopped", h("p", "Nothing is running any more."), button("Ask again", again));
  const isRefusal = error.status === 422;
  return notice(
    isRefusal ? "warning" : "error",
    isRefusal ? "This could not be run" : "Something went wrong",
    message(error.message),
    button("Try again", again),
  );
}
