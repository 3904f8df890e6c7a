#pragma once

#include <string_view>

namespace weft::reports {

// The style sheet of html_summary().
inline constexpr std::string_view html_style = R"(
:root { color-scheme: light dark; --text: #1d2127; --soft: #5b6470; --back: #fff; --rule: #dde1e6;
  --link: #0b57b8; --error: #b3261e; --warning: #8a5a00; --advice: #24618c; --passed: #1b6e3c; }
@media screen and (prefers-color-scheme: dark) {
  :root { --text: #e4e7eb; --soft: #a0a8b3; --back: #15181c; --rule: #343a42;
    --link: #8ab8ff; --error: #ff8a80; --warning: #f0bd5c; --advice: #86c1ea; --passed: #7bd69c; }
}
body { margin: 0; background: var(--back); color: var(--text); font: 16px/1.5 system-ui, sans-serif; }
main { max-width: 60rem; margin: 0 auto; padding: 2rem 1rem 4rem; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.6rem; }
h2 { margin: 0; font-size: 1.2rem; color: var(--tone); }
h2 .note { font-size: 1rem; font-weight: normal; white-space: nowrap; }
p { margin: .3rem 0; }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
.error { --tone: var(--error); }
.warning { --tone: var(--warning); }
.advice { --tone: var(--advice); }
.unknown { --tone: var(--soft); }
.passed { --tone: var(--passed); }
.note, summary { color: var(--soft); }
.verdict { margin: 1.2rem 0; padding: .6rem 1rem; border-left: 4px solid; color: var(--tone); font-size: 1.2rem;
  font-weight: 600; }
table { width: 100%; border-collapse: collapse; overflow-wrap: normal; }
th, td { padding: .3rem .8rem .3rem 0; border-bottom: 1px solid var(--rule); text-align: left; }
.badge { padding: 0 .5rem; border: 1px solid; border-radius: 1rem; color: var(--tone); font-size: .85rem; }
section { margin-top: 2.5rem; }
.entries { margin: .6rem 0 0; padding: 0; list-style: none; }
.entry { padding: .5rem 0; border-top: 1px solid var(--rule); break-inside: avoid; }
.target { margin-right: .5rem; font-weight: 600; }
.problem { color: var(--tone); }
.entry details { font-size: .9rem; }
summary { cursor: pointer; }
ul { margin: 0; padding-left: 1.1rem; list-style: none; }
)";

}  // namespace weft::reports
