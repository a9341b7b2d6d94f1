// The service gives its reasons and messages in English. These are their phrases in Japanese.

import { language } from "./language.js";

// {} stands for any text, which $1, $2 and so on repeat. A longer phrase comes before a part of it.
const PHRASES = [
  ["the text gives one as another name for the other", "本文で別名として示されています"],
  ["one follows the other in brackets", "括弧書きで併記されています"],
  ["they have the same abbreviation", "略語が同じです"],
  ["one is the other cut short", "一方は他方の短縮形です"],
  ["Sudachi's dictionary groups them", "Sudachi の同義語辞書にあります"],
  ["WordNet has them as synonyms", "WordNet で同義語です"],
  ["WordNet has them as opposites", "WordNet で対義語です"],
  ["WordNet has it as a kind of that", "WordNet で下位語です"],
  ["WordNet links them", "WordNet で関連があります"],
  ["one is the other with a negating prefix", "否定の接頭辞だけが異なります"],
  ["they have affixes of opposite meaning", "反対の意味の接辞を持ちます"],
  ["the text contrasts them", "本文で対比されています"],
  ["the text gives them as alternatives", "本文で選択肢として並んでいます"],
  ["they differ only in “{}” and “{}”", "違いは「$1」と「$2」だけです"],
  ["they differ only in spelling", "表記だけが異なります"],
  ["they have the same words", "同じ語からできています"],
  ["alike in use by ", "使われ方の近さ "],
  [", and in meaning by ", "、意味の近さ "],
  ["its definition names that class", "定義文がその種類を示しています"],
  ["the text about it starts with “{}”", "説明が「$1」で始まります"],
  ["the text about it starts with that class", "説明がその種類の名前で始まります"],
  ["the text labels it with “{}”", "本文で「$1」と呼ばれています"],
  ["its heading is under that one", "その見出しの下にある見出しです"],
  ["it is listed under that heading", "その見出しの下に列挙されています"],
  ["the text puts “{}” under “{}”", "本文で「$1」は「$2」の一種とされています"],
  ["the text has “{}”", "本文に「$1」とあります"],
  ["its head, “{}”, seems a kind of “{}”", "中心となる語「$1」は「$2」の一種と見られます"],
  ["it is used like “{}” and “{}”, under “{}”", "「$3」の下位語「$1」「$2」と似た使われ方です"],
  ["it is used like “{}”, under “{}”", "「$2」の下位語「$1」と似た使われ方です"],
  ["they differ in their heads, and “{}” seems the more general", "「$1」のほうが一般的と見られます"],
  ["its head is used like “{}”", "中心となる語が「$1」と似た使われ方です"],
  ["“{}” is close to it in meaning, and seems more general", "「$1」は意味が近く、より一般的と見られます"],
  ["“{}” adds a word to “{}”", "「$1」は「$2」に語を加えたものです"],
  ["“{}” ends in “{}”", "「$1」は「$2」で終わります"],
  ["“{}” has the head “{}”", "「$1」の中心となる語は「$2」です"],
  ["defined once", "本文で 1 回定義されています"],
  ["defined {} times", "本文で $1 回定義されています"],
  ["one of {} meanings", "$1 通りの意味の一つです"],
  ["also a variant of another word", "別の語の異表記でもあります"],
  ["a reading, which other words may share", "ほかの語と共通しうる読みです"],
  ["a single letter", "一文字だけです"],
  ["also a common word", "一般語でもあります"],
  ["used in {} documents that lack the full form", "正式名称のない $1 文書でも使われています"],
  ["the taxonomy agrees", "既存の分類と一致します"],
  ["typed in {} of users' queries", "利用者の検索に $1 回現れました"],
  ["decided by ", "判断した編集者："],

  ["'{}' is not in the thesaurus.", "「$1」はこのシソーラスにありません。"],
  ["Did you mean: ", "もしかして："],
  ["'{}' and '{}' are the same word.", "「$1」と「$2」は同じ語です。"],
  ["'{}' is the word '{}' already. Merge the two instead.", "「$1」はすでに「$2」としてあります。統合してください。"],
  ["'{}' has been removed.", "「$1」は削除されています。"],
  ["Nothing was stored, as broader would form a cycle: ", "上位語が循環するため保存しませんでした："],
  ["{} changed the same words at {}, so this step cannot be undone.", "$1 が $2 に同じ語を変更したため、取り消せません。"],
  ["No document has the field '{}'. They have: ", "項目「$1」を持つ文書はありません。ある項目："],
  ["No document has {} = {}. Values: ", "$1 が「$2」の文書はありません。ある値："],
  ["No rules for synonyms that could harm ranking, until you accept them", "順位を損なうおそれがあり、採用するまでルールにしない同義語"],
  ["No rules for terms that the engine cannot take", "検索エンジンが扱えないため、ルールにしなかった用語"],
  ["No rules for abbreviations that the engine would take for other words", "別の語と区別できないため、ルールにしなかった略語"],
].map(([english, japanese]) => [
  new RegExp(english.replace(/[.?]/g, "\\$&").replaceAll("{}", "([^“”]+?)"), "g"), japanese,
]);

/** A reason or a message in the interface's language. A quotation at its end stays as it is. */
export function worded(text) {
  if (language() !== "ja") return text;
  const [said, ...quoted] = text.split(": “");
  const own = PHRASES.reduce((so, [english, japanese]) => so.replace(english, japanese), said);
  return [own.replaceAll("; ", "。"), ...quoted].join(": “");
}
