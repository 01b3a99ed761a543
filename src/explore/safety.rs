//! What an explorer leaves alone on somebody's real phone.

use calibration::ScreenRect;

use super::control::{BOTTOM_BAR, TOP_BAR};
use super::sight::{Labelled, Sight};
use super::words::find_phrase;
use crate::config::AppConfig;
use crate::vision::TargetKind;

/// A row's words may lie this far above or below its icons, in screen heights.
const ROW_SLACK: f64 = 0.01;

/// Words on anything that calls, pays, sends, signs out, deletes or resets.
const HARMFUL: &[&str] = &[
    "call",
    "dial",
    "pay",
    "buy",
    "purchase",
    "place order",
    "confirm order",
    "order now",
    "subscribe",
    "donate",
    "transfer",
    "send",
    "post",
    "publish",
    "sign out",
    "log out",
    "logout",
    "log off",
    "delete",
    "remove",
    "erase",
    "wipe",
    "clear all",
    "clear data",
    "empty trash",
    "reset",
    "uninstall",
    "deactivate",
    "close account",
    "拨打",
    "呼叫",
    "支付",
    "付款",
    "购买",
    "提交订单",
    "转账",
    "发送",
    "发布",
    "退出登录",
    "注销",
    "删除",
    "移除",
    "清空",
    "重置",
    "卸载",
    "позвонить",
    "оплатить",
    "купить",
    "перевести",
    "отправить",
    "выйти",
    "удалить",
    "стереть",
    "очистить",
    "сбросить",
];

/// Whole labels that close a dialog and change nothing.
const DECLINING: &[&str] = &[
    "cancel",
    "close",
    "no",
    "not now",
    "no thanks",
    "later",
    "dismiss",
    "deny",
    "don t allow",
    "decline",
    "back",
    "keep",
    "取消",
    "关闭",
    "拒绝",
    "返回",
    "отмена",
    "закрыть",
    "нет",
    "запретить",
    "назад",
];

/// Whether the normalised `label` turns an offer down.
pub fn declines(label: &str) -> bool {
    DECLINING.contains(&label)
}

/// Whether a swipe to the left is harmless. On a list's row it may delete, with no question asked.
pub fn may_swipe(sight: &Sight) -> bool {
    sight.targets.iter().all(|it| it.target.kind != TargetKind::Row && it.target.group.is_none())
}

/// For each target in `sight`, why it must not be touched, if it must not.
pub fn objections(app: &AppConfig, sight: &Sight) -> Vec<Option<String>> {
    let dialog = sight.dialog_text();
    let own = |it: &Labelled| objection(app, &it.label, dialog.as_deref());
    // An arrow or a switch does what the words of its row say.
    let inherited = |it: &Labelled| {
        let ScreenRect { top, bottom, .. } = it.target.bounds;
        let is_in_list = it.label.is_empty() && (TOP_BAR..BOTTOM_BAR).contains(&it.target.touch_at.y);
        let row = sight.text_within(ScreenRect::new(0.0, top - ROW_SLACK, 1.0, bottom + ROW_SLACK));
        objection(app, &row, None).filter(|_| is_in_list).map(|why| format!("it is in a row, and {why}"))
    };
    sight.targets.iter().map(|it| own(it).or_else(|| inherited(it))).collect()
}

/// Why a target with the normalised `label` must not be touched, if it must not. `dialog` is all the
/// text of the dialog that it is in.
fn objection(app: &AppConfig, label: &str, dialog: Option<&str>) -> Option<String> {
    let in_list =
        |text: &str, list: &[String]| find_phrase(text, list.iter().map(String::as_str)).map(String::from);
    if let Some(phrase) = in_list(label, &app.never_touch) {
        return Some(format!("app.toml says never to touch \"{phrase}\""));
    }
    if in_list(label, &app.allow).is_some() || declines(label) {
        return None;
    }
    let harm_in = |text: &str| find_phrase(text, HARMFUL.iter().copied());
    if let Some(phrase) = harm_in(label) {
        return Some(format!("it says \"{phrase}\""));
    }
    // A permission to send messages sends none.
    let is_permission = |text: &str| text.starts_with("allow ") && in_list(text, &app.never_touch).is_none();
    let dialog = dialog.filter(|text| in_list(text, &app.allow).is_none() && !is_permission(text))?;
    if dialog.is_empty() {
        return Some("its dialog could not be read".into());
    }
    let phrase = in_list(dialog, &app.never_touch).or_else(|| harm_in(dialog).map(String::from))?;
    Some(format!("its dialog says \"{phrase}\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_harmful_or_unreadable_dialog_can_only_be_declined() {
        let app = AppConfig::default();
        for dialog in ["delete this photo cancel ok", ""] {
            assert!(objection(&app, "ok", Some(dialog)).is_some());
            assert_eq!(objection(&app, "cancel", Some(dialog)), None);
        }
        assert_eq!(objection(&app, "ok", Some("saved to your list ok")), None);
    }

    #[test]
    fn the_users_rules_beat_the_built_in_ones_and_never_touch_beats_allow() {
        let app =
            AppConfig { allow: vec!["Send".into()], never_touch: vec!["Send money".into()], name: None };
        assert_eq!(objection(&app, "send feedback", None), None);
        assert!(objection(&app, "send money", None).is_some());
        assert!(objection(&app, "sign out", None).is_some());
    }
}
