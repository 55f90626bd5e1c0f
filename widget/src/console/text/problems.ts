/** What is wrong with a field, for each of the server's validation problems. */
import { catalogue } from "./catalogue";

const en = {
  blank: "Fill this in.",
  tooShort: (limit: string) => `Use at least ${limit} characters.`,
  tooLong: (limit: string) => `Use at most ${limit} characters.`,
  tooFew: (limit: string) => `Give at least ${limit}.`,
  tooMany: (limit: string) => `Give at most ${limit}.`,
  tooSmall: "The number is too small.",
  tooLarge: "The number is too large.",
  number: "Enter a number.",
  whole: "Enter a whole number.",
  decimals: (limit: string) => `Use at most ${limit} decimal places.`,
  date: "Enter a valid date.",
  url: "Enter an address that starts with https:// or http://.",
  choice: "Choose one of the options.",
  backwards: "The last day is before the first.",
  noTarget: "Set at least one deadline.",
  sameName: "That name is taken.",
  mailAddress: "Enter a mail address, such as shop@163.com.",
  hostName: "Enter the server's name alone, such as imap.example.com, with no port.",
  oneLine: "Use one line of at most 200 characters.",
  asciiOnly: "Use only ASCII letters, digits and punctuation.",
  aesKey: "It has 43 letters and digits. Copy the whole of it.",
  other: "This value cannot be used.",
  about: (label: string, problem: string) => `${label}: ${problem}`,
};

const zh: typeof en = {
  blank: "请填写此项。",
  tooShort: (limit) => `至少需要 ${limit} 个字符。`,
  tooLong: (limit) => `最多 ${limit} 个字符。`,
  tooFew: (limit) => `至少需要 ${limit} 项。`,
  tooMany: (limit) => `最多 ${limit} 项。`,
  tooSmall: "数值太小。",
  tooLarge: "数值太大。",
  number: "请输入数字。",
  whole: "请输入整数。",
  decimals: (limit) => `最多 ${limit} 位小数。`,
  date: "请输入有效的日期。",
  url: "请输入以 https:// 或 http:// 开头的地址。",
  choice: "请从选项中选择。",
  backwards: "最后一天早于第一天。",
  noTarget: "请至少设置一项时限。",
  sameName: "这个名称已被使用。",
  mailAddress: "请输入邮箱地址，例如 shop@163.com。",
  hostName: "只填服务器名称，例如 imap.example.com，不要带端口。",
  oneLine: "只能有一行，最多 200 个字符。",
  asciiOnly: "只能包含半角的字母、数字和符号。",
  aesKey: "应为 43 位字母和数字，请完整复制。",
  other: "填写的内容无法使用。",
  about: (label, problem) => `${label}：${problem}`,
};

const p = catalogue({ en, zh });

function words(problem: string, limit: string): string {
  const known: [RegExp, string][] = [
    [/^missing$/, p.blank],
    [/^string_too_short$/, limit === "1" ? p.blank : p.tooShort(limit)],
    [/^string_too_long$/, p.tooLong(limit)],
    [/^too_short$/, p.tooFew(limit)],
    [/^too_long$/, p.tooMany(limit)],
    [/^greater_than/, p.tooSmall],
    [/^less_than|^decimal_(max|whole)_digits/, p.tooLarge],
    [/^decimal_max_places$/, p.decimals(limit)],
    [/^int_/, p.whole],
    [/^(float|decimal|finite)_/, p.number],
    [/^date_/, p.date],
    [/^url_/, p.url],
    [/^(enum|literal_error)$/, p.choice],
    [/^ends_before_start$/, p.backwards],
    [/^no_target$/, p.noTarget],
    [/^same_name$/, p.sameName],
    [/^mail_address$/, p.mailAddress],
    [/^host_name$/, p.hostName],
    [/^one_line$/, p.oneLine],
    [/^ascii_only$/, p.asciiOnly],
    [/^aes_key$/, p.aesKey],
  ];
  return known.find(([pattern]) => pattern.test(problem))?.[1] ?? p.other;
}

export function describeProblem(problem: string, limit = "", label?: string): string {
  return label ? p.about(label, words(problem, limit)) : words(problem, limit);
}
