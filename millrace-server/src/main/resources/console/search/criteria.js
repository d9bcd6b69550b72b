/**
 * The condition of a search: what was typed, and the values of facets that were chosen.
 * @typedef {{where: string, parameters: unknown[]}} Criteria
 * @typedef {[field: string, value: string | boolean]} Chosen
 */

/** @param {string} name */
export const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

/**
 * @param {URLSearchParams} parameters
 * @returns {Chosen[]}
 */
export const chosenIn = (parameters) => parameters.getAll("facet").map((facet) => JSON.parse(facet));

/**
 * @param {URLSearchParams} parameters
 * @returns {Criteria}
 */
export function criteriaOf(parameters) {
  const typed = parameters.get("where")?.trim() ?? "";
  const chosen = chosenIn(parameters);
  const tests = chosen.map(([field]) => `${quoted(field)} = ?`);
  return {
    // The line's end closes any comment.
    where: tests.length === 0 ? typed : [...(typed ? [`(${typed}\n)`] : []), ...tests].join(" AND "),
    parameters: chosen.map(([, value]) => value),
  };
}

/** @param {Criteria} criteria */
export const asQuery = ({ where, parameters }) =>
  ({ where, parameters: parameters.length === 0 ? null : JSON.stringify(parameters) });
