import { hasToken, useToken } from "../api.js";
import { failure, h, heading } from "../dom.js";
import { formOf, labelled } from "../forms.js";

export function signInPage() {
  const token = h("input", { type: "password", name: "token", required: true, pattern: "\\s*[!-~]+\\s*" });
  return [
    heading("Sign in", "Reading takes the read token, changing collections the write token, ",
      "and all else the admin token. Only this tab keeps it."),
    ...(hasToken() ? [failure("The server does not know that token.")] : []),
    h("div", "halves",
      formOf(h("button", "primary", "Use token"), () => useToken(token.value.trim()), labelled("Token", token))),
  ];
}
