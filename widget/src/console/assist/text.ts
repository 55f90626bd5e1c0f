import { catalogue } from "../text/catalogue";

const en = {
  help: "Help from the language model",
  tasks: { draft: "Draft", summary: "Sum up", translation: "Translate" },
  hints: {
    draft: "Draft a reply from the knowledge base and the customer's orders",
    summary: "Summarise the conversation in a private note",
    translation: "Translate your reply into the customer's language",
  },
  working: "The model is writing…",
  placed: {
    draft: "Drafted by the model. Read it before you send it.",
    summary: "Summarised by the model. Read it before you add it.",
    translation: "Translated by the model. Read it before you send it.",
  },
  ready: "The model's text is ready:",
  source: (question: string) => `From “${question}”.`,
  stale: "That answer may be out of date.",
  withoutOrders: "The shop could not be reached, so no order was used.",
  original: (text: string) => `You wrote: ${text}`,
  nothing: {
    draft: "Neither the knowledge base nor the orders answer this.",
    summary: "The customer has written nothing yet.",
    translation: "There is nothing to translate.",
  },
  blocked: "The model's text was withheld.",
  finding: (guard: string, found: string) => `${guard}: ${found}`,
  space: " ",
  use: "Put in the box",
  undo: "Undo",
  translated: "Translated by the model",
};

const zh: typeof en = {
  help: "大模型辅助",
  tasks: { draft: "起草", summary: "总结", translation: "翻译" },
  hints: {
    draft: "根据知识库和客户的订单起草回复",
    summary: "把会话总结成一条内部备注",
    translation: "把你的回复译成客户使用的语言",
  },
  working: "模型正在生成…",
  placed: {
    draft: "由模型起草，请核对后再发送。",
    summary: "由模型总结，请核对后再添加。",
    translation: "由模型翻译，请核对后再发送。",
  },
  ready: "模型已写好：",
  source: (question) => `依据：「${question}」。`,
  stale: "这条答案可能已过期。",
  withoutOrders: "店铺系统暂时连不上，没有参考订单。",
  original: (text) => `原文：${text}`,
  nothing: {
    draft: "知识库和订单里没有可以回答的内容。",
    summary: "客户还没有发言。",
    translation: "没有可翻译的内容。",
  },
  blocked: "模型写的内容已被拦下。",
  finding: (guard, found) => `${guard}：${found}`,
  space: "",
  use: "放入输入框",
  undo: "撤销",
  translated: "由模型翻译",
};

export const w = catalogue({ en, zh });
