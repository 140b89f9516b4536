// The server's JSON API, which docs/web.md describes.

/**
 * @typedef {{game?: string, rules?: string, misere: boolean}} Game
 * @typedef {{kind: string, message: string, help: string | null, line: number | null,
 *   headline?: string, excerpt?: string | null}} Problem
 * @typedef {{unit: string, done: number, total: number | null} | null} Progress
 * @typedef {"win" | "loss" | "draw"} Outcome
 * @typedef {{name: string, rules: string, game?: string, about?: string}} Example
 */

/**
 * @template T
 * @typedef {{result: T, error?: undefined} | {error: Problem, result?: undefined}} Answer
 */

/** @returns {Promise<{files: Example[], games: Example[]}>} */
export async function examples() {
  return (await fetch("api/examples")).json();
}

/**
 * Asks a question. To abort the signal ends the work on the server too.
 * @template T
 * @param {string} route
 * @param {object} question
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<Answer<T>>}
 */
export async function ask(route, question, signal, onProgress) {
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch(`api/${route}`, {
      method: "POST",
      headers,
      body: JSON.stringify(question),
      signal,
    });
    if (!response.ok || !response.body) return await response.json();
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unread = "";
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      const lines = (unread + piece.value).split("\n");
      unread = lines.pop() ?? "";
      for (const line of lines.map((text) => JSON.parse(text))) {
        if (!("progress" in line)) return line;
        onProgress(line.progress);
      }
    }
  } catch {
    // Whatever broke the exchange, the way forward is the same.
  }
  return {
    error: {
      kind: "input",
      message: "the server does not answer",
      help: "check that `grundy serve` is still running",
      line: null,
    },
  };
}
