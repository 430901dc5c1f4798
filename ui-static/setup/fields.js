// Forms that are made from the settings that plugins and the host declare.
import { button, field, inputOf } from "../components/controls.js";
import { label } from "../lib/format.js";
import { parse } from "../lib/json.js";
import { html, live, noChange, nothing } from "../lib/lit.js";

/**
 * @typedef {import("./draft.js").Draft} Draft
 * @typedef {import("./draft.js").Place} Place
 * @typedef {object} Key as GET /types gives it
 * @property {string} name
 * @property {string} description
 * @property {string} shape
 * @property {boolean} required
 * @property {boolean} address
 * @property {any} fallback
 * @property {string[]} choices
 * @property {Key[]} members
 * @property {Map<string, string>} [labels] of choices that a destination has listed
 * @typedef {{name: string, settings: Key[], target: Key[]}} Type
 * @typedef {{sources: Type[], destinations: Type[], host: Record<string, Key[]>}} Types
 */

const MASK = "********";
const CONDITION = /^For (\w+): /;

/** @param {string} name */
const title = (name) =>
  label(name)
    .replace(/\b(url|ssl|ca|id|api)\b/gi, (word) => word.toUpperCase())
    .replace("Dbt cloud", "dbt Cloud");

/** @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {Key} key */
const helpOf = ({ description }) =>
  CONDITION.test(description) ? sentence(description.replace(CONDITION, "")) : description;

/**
 * The fields of some settings. One that belongs to a choice that is not made is left out.
 * @param {Draft} draft @param {Key[]} keys @param {Place} [outer]
 * @returns {unknown}
 */
export function fields(draft, keys, outer = []) {
  const applies = (/** @type {Key} */ key) => {
    const word = CONDITION.exec(key.description)?.[1] ?? "";
    const choice = keys.find((it) => it.choices.includes(word));
    return !choice || (draft.get([...outer, choice.name]) ?? choice.fallback) === word;
  };
  const dropUnused = () =>
    keys.filter((it) => !applies(it)).forEach((it) => draft.set([...outer, it.name], undefined));
  return html`<div class="fields">
    ${keys.map((key) =>
      applies(key) ? settingField(draft, key, [...outer, key.name], dropUnused) : nothing,
    )}
  </div>`;
}

/**
 * Fields that few need, folded away while they are untouched.
 * @param {string} summary @param {Draft} draft @param {Key[]} keys @param {Place} [outer]
 */
export function folded(summary, draft, keys, outer = []) {
  const wanted = keys.some(
    ({ name }) =>
      draft.get([...outer, name], draft.original) !== undefined ||
      draft.hasProblemWithin([...outer, name]),
  );
  // Opened and never closed from here, or it would fold while a mistake is being corrected.
  return keys.length
    ? html`<details class="more" .open=${wanted || noChange}>
        <summary>${summary}</summary>
        ${fields(draft, keys, outer)}
      </details>`
    : nothing;
}

/**
 * A group that is either there or not.
 * @param {Draft} draft @param {Key} key @param {Place} place @param {unknown} [content]
 */
export function optionalGroup(draft, key, place, content) {
  const present = draft.get(place) !== undefined;
  const toggle = () =>
    draft.set(place, present ? undefined : copy(draft.get(place, draft.original) ?? {}));
  return html`<div class="optional whole" role="group" aria-label=${title(key.name)}>
    <label class="check">
      <input type="checkbox" .checked=${live(present)} @change=${toggle} />
      <b>${title(key.name)}</b><small>${key.description}</small>
    </label>
    ${problem(draft, place)} ${present ? (content ?? fields(draft, key.members, place)) : nothing}
  </div>`;
}

/** @param {unknown} value */
const copy = (value) => parse(JSON.stringify(value));

/** @param {Draft} draft @param {Place} place */
export function problem(draft, place) {
  const message = draft.problemAt(place);
  return message ? html`<small class="bad" role="alert">${sentence(message)}</small>` : nothing;
}

/**
 * @param {Draft} draft @param {Place} place @param {string} text
 * @param {boolean} fallback @param {string} help
 */
export const flagField = (draft, place, text, fallback, help) =>
  html`<div class="field flag">
    <label class="check">
      <input
        type="checkbox"
        .checked=${live(draft.get(place) ?? fallback)}
        @change=${(/** @type {Event} */ event) => draft.set(place, inputOf(event).checked)}
      />
      <b>${text}</b>
    </label>
    <small>${help}</small>${problem(draft, place)}
  </div>`;

/**
 * @param {Draft} draft @param {Place} place @param {string} text
 * @param {{help?: unknown, placeholder?: string, list?: string, required?: boolean}} [options]
 */
export const textField = (draft, place, text, { help, placeholder = "", list, required } = {}) =>
  field(
    text,
    html`<input
      .value=${live(String(draft.get(place) ?? ""))}
      placeholder=${placeholder}
      list=${list ?? nothing}
      aria-required=${required ? "true" : nothing}
      autocomplete="off"
      spellcheck="false"
      @input=${(/** @type {Event} */ event) => draft.set(place, inputOf(event).value || undefined)}
    />`,
    { help, error: sentence(draft.problemAt(place) ?? "") },
  );

/**
 * @param {string[]} words
 * @param {string | undefined} chosen
 * @param {(word: string) => void} choose
 * @param {string} [none] the label of choosing nothing, if that is possible
 * @param {Map<string, string>} [labels]
 */
export const select = (words, chosen, choose, none, labels) =>
  html`<select @change=${(/** @type {Event} */ event) => choose(inputOf(event).value)}>
    ${none ? html`<option value="" .selected=${live(!chosen)}>${none}</option>` : nothing}
    ${[...new Set(chosen ? [...words, chosen] : words)].map(
      (word) =>
        html`<option value=${word} .selected=${live(word === chosen)}>
          ${labels?.get(word) ?? word}
        </option>`,
    )}
  </select>`;

/**
 * @param {string} legend
 * @param {[value: string, title: string, help: string][]} options
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export const choices = (legend, options, chosen, choose) =>
  html`<div class="choices" role="radiogroup" aria-label=${legend}>
    ${options.map(
      ([value, text, help]) =>
        html`<label>
          <input
            type="radio"
            name=${legend}
            aria-label=${text}
            aria-description=${help}
            .checked=${live(value === chosen)}
            @change=${() => choose(value)}
          />
          <b>${text}</b><small>${help}</small>
        </label>`,
    )}
  </div>`;

/** @param {Draft} draft @param {Key} key @param {Place} place @param {() => void} chosen */
function settingField(draft, key, place, chosen) {
  const help = helpOf(key);
  const labelled = (/** @type {unknown} */ input, /** @type {unknown} */ note = help) =>
    field(title(key.name), input, { help: note, error: sentence(draft.problemAt(place) ?? "") });
  const value = draft.get(place);
  switch (key.shape) {
    case "group":
      return !key.required && key.members.some((it) => it.required)
        ? optionalGroup(draft, key, place)
        : html`<fieldset class="group whole">
            <legend>${title(key.name)} <small>${help}</small></legend>
            ${problem(draft, place)}${fields(draft, key.members, place)}
          </fieldset>`;
    case "boolean":
      return flagField(draft, place, title(key.name), key.fallback ?? false, help);
    case "choice": {
      const choose = (/** @type {string} */ word) => {
        draft.set(place, word || undefined);
        chosen();
      };
      const none = key.fallback ? undefined : key.required ? "Choose…" : "Default";
      return labelled(select(key.choices, value ?? key.fallback, choose, none, key.labels));
    }
    case "secret": {
      const forget = button("Remove", () => draft.set(place, undefined), {
        kind: "quiet",
        small: true,
      });
      const secret = labelled(secretInput(draft, key, place), [
        help,
        value === MASK ? forget : nothing,
      ]);
      return isPem(key) ? html`<div class="whole">${secret}</div>` : secret;
    }
    case "texts":
      return labelled(listInput(draft, place), `${help} Separate them with commas.`);
    case "text_map":
      return pairs(draft, key, place);
    case "json":
      return html`<div class="half">${labelled(jsonInput(draft, place))}</div>`;
    default:
      return isPem(key) || String(value).includes("\n")
        ? html`<div class="whole">
            ${labelled(lines(value ?? "", (text) => draft.set(place, text || undefined)))}
          </div>`
        : textField(draft, place, title(key.name), {
            help,
            placeholder: String(key.fallback ?? ""),
            required: key.required,
          });
  }
}

/** A single line would lose its line breaks. @param {Key} key */
const isPem = (key) => key.description.includes("PEM text");

/** @param {string} text @param {(text: string) => void} typed @param {string} [placeholder] */
export const lines = (text, typed, placeholder = "") =>
  html`<textarea
    rows=${Math.min(18, Math.max(3, text.split("\n").length + 1))}
    spellcheck="false"
    placeholder=${placeholder}
    .value=${live(text)}
    @input=${(/** @type {Event} */ event) => typed(inputOf(event).value)}
  ></textarea>`;

/** The mask is never in the input, where typing would add to it. @param {Draft} draft @param {Key} key @param {Place} place */
function secretInput(draft, key, place) {
  const value = draft.get(place);
  const stored = draft.get(place, draft.original) === MASK ? MASK : undefined;
  const text = value === MASK ? "" : (value ?? "");
  const placeholder = value === MASK ? "Stored. Type to replace it" : "";
  const typed = (/** @type {string} */ secret) => draft.set(place, secret || stored);
  return isPem(key)
    ? lines(text, typed, placeholder)
    : html`<input
        type="password"
        autocomplete="new-password"
        placeholder=${placeholder}
        .value=${live(text)}
        @input=${(/** @type {Event} */ event) => typed(inputOf(event).value)}
      />`;
}

/** @param {Draft} draft @param {Place} place */
function listInput(draft, place) {
  const read = (/** @type {Event} */ event) => {
    const typed = inputOf(event).value;
    const items = typed.split(",").flatMap((it) => it.trim() || []);
    draft.set(place, items.length ? items : undefined, { typed });
  };
  const text = draft.typed(place) ?? (draft.get(place) ?? []).join(", ");
  return html`<input .value=${live(text)} spellcheck="false" @input=${read} />`;
}

/** @param {Draft} draft @param {Place} place */
function jsonInput(draft, place) {
  const read = (/** @type {string} */ typed) => {
    try {
      draft.set(place, typed.trim() ? parse(typed) : undefined, { typed });
    } catch {
      const problem = 'Expected JSON, such as {"user": "{{ row }}"}.';
      draft.set(place, draft.get(place), { typed, problem });
    }
  };
  return lines(draft.typed(place) ?? JSON.stringify(draft.get(place), null, 2) ?? "", read, "JSON");
}

/** @param {Draft} draft @param {Key} key @param {Place} place */
function pairs(draft, key, place) {
  /** @type {string[][]} */
  const rows = draft.typed(place) ?? Object.entries(draft.get(place) ?? {});
  const store = (/** @type {string[][]} */ typed) => {
    const used = typed.filter(([name, text]) => name || text);
    const names = new Set(used.map(([name]) => name));
    const problem = names.size < used.length || names.has("") ? "Give each a name of its own." : "";
    draft.set(place, used.length ? Object.fromEntries(used) : undefined, { typed, problem });
  };
  const input = (/** @type {number} */ row, /** @type {number} */ side) =>
    html`<input
      aria-label="${title(key.name)}: ${side ? "value" : "name"} ${row + 1}"
      placeholder=${side ? "Value" : "Name"}
      spellcheck="false"
      .value=${live(rows[row][side])}
      @focus=${(/** @type {Event} */ event) => rows[row][side] === MASK && inputOf(event).select()}
      @input=${(/** @type {Event} */ event) =>
        store(rows.with(row, rows[row].with(side, inputOf(event).value)))}
    />`;
  return html`<div class="field whole pairs">
    <div class="cluster">
      <b>${title(key.name)}</b><small>${key.description}</small>
      ${button("Add", () => store([...rows, ["", ""]]), { icon: "plus", small: true })}
    </div>
    ${rows.map(
      ([name], row) =>
        html`<div class="pair">
            ${input(row, 0)}${input(row, 1)}
            ${button("Remove", () => store(rows.toSpliced(row, 1)), {
              icon: "close",
              iconOnly: true,
              kind: "quiet",
            })}
          </div>
          ${problem(draft, [...place, name])}`,
    )}
    ${problem(draft, place)}
  </div>`;
}
