const ENROL_AGAIN = "请在网关所在机器上运行 countersign enroll NAME --replace。";

/**
 * Why a proof failed, by how the verifier's English begins. These are the causes that an approver
 * can act on. The rest are for whoever runs the gate, and read as they do in its log.
 */
export const CAUSES: Readonly<Record<string, string>> = {
  "The request was declined on the phone": "请求已在手机上被拒绝。",
  "The request was closed on the phone": "请求已在手机上被关闭。",
  "Nobody opened the request in time": "无人及时打开请求。请重试，并扫码或点开链接。",
  "The phone opened the request but sent no answer":
    "手机未及时答复。请重试，并保持 World App 打开。",
  "The phone took too long": "手机用时过长，请重试。",
  "The request expired before the phone answered": "手机答复前请求已过期，请重试。",
  "The proof came from someone else's World ID":
    "验证来自他人的 World ID，只有审批人登记的才有效。",
  "This World ID has no proof-of-human credential":
    "此 World ID 没有真人凭证，请先在 Orb 完成认证。",
  "This World ID is not ready yet": "此 World ID 尚未就绪，请几小时后重试。",
  "This phone has no World ID 4 yet": "这部手机还没有 World ID 4，请更新 World App 后重试。",
  "World App could not finish": "World App 未能完成，请重启它后重试。",
  "World App could not confirm who holds the phone": "World App 无法确认持机人，请重试。",
  "World found the proof invalid": "World 判定验证无效，请用审批人本人的手机重试。",
  "The approver's enrolment cannot be read": `审批人的登记记录已损坏。${ENROL_AGAIN}`,
  "The approver enrolled under another relying party": `审批人登记在另一个依赖方下。${ENROL_AGAIN}`,
  "The approver's enrolment changed": "验证期间审批人的登记有变动，请重试。",
  "The passkey was made for":
    "网关地址已更改，先前的通行密钥随之失效。请在网关所在机器上运行 countersign enroll NAME --passkey（OpenClaw 中为 openclaw agentkit enroll …）。",
  "No passkey is enrolled":
    "还没有登记通行密钥。请在网关所在机器上运行 countersign enroll NAME --passkey（OpenClaw 中为 openclaw agentkit enroll …）。",
  "The passkey's link was not answered": "通行密钥链接未及时得到答复，请重试。",
  "That credential has answered for another": "此凭证已为另一位审批人答复过，只能计入一次。",
  "That proof could be anyone's": "此验证可能来自任何人，而此调用只认已登记的凭证。",
  "World's portal could not confirm the phone":
    "World 无法确认这部手机。请检查手机时间，几分钟后重试。",
  "World's bridge, which carries the phone's answer": "World 的中转服务暂时不可用，请重试。",
};
