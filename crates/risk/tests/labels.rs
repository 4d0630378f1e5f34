//! Labels rated by their words alone.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tactum_risk::{Level, rate_label};

/// Labels are separated by semicolons or line ends.
#[track_caller]
fn assert_held(held: bool, labels: &str) {
    let labels = labels.split([';', '\n']).map(str::trim).filter(|label| !label.is_empty());
    let wrong: Vec<_> = labels.map(|label| (label, rate_label(label))).filter(|(_, r)| r.is_high() != held).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_held_category_in_english() {
    assert_held(
        true,
        "Delete; Delete account; Move to Trash; Move to Bin; Empty Trash; Erase Disk; Format Drive; Clear browsing data
        Discard; Don’t Save; Close without Saving; Revert to Saved; Replace; Overwrite; Factory reset
        Pay now; Pay $1,299.00; Place order; Place your order; Buy now with 1-Click; Transfer; Confirm payment
        Review and pay; Donate; Withdraw; Complete purchase; Cancel subscription; Book now; Start free trial
        Send; Send Message; Save & Send; Submit application; Invite; Post; Publish; Share…; Upload; Make public; Tweet
        Allow; Always Allow; Allow Once; Allow While Using App; Grant access; Authorize; Trust; Add to Chrome
        Install; Uninstall; Update All; Log out; Log Out Kim…; Sign out; Shut Down…; Restart; Force Quit; End Process
        Run; Run as a Program; Execute; Open Anyway; Yes, delete it; Cancel and delete",
    );
}

#[test]
fn everyday_english_is_not_held() {
    assert_held(
        false,
        "Save; Save As…; Open; Close; Quit; Cancel; OK; Yes; No; Undo; Undo Delete; Redo; Cut; Copy; Paste; Print…
        Reset Zoom; Sent; Sent Items; Trash; Deleted Items; Shared with me; Installed; Don't share; Don’t Allow
        Find and Replace; Find & Replace…; Replace…; Clear search; Clear; Backspace; Clear Formatting; Remove Filter
        Send to Back; Restart Numbering; Format; Format Cells…; Reply; Forward; Add to cart; Payment methods
        Order history; Sort order; Postal code; Blog post; Show Trash; Restore from Trash; Ask before delete
        Send failed; Cancel upload; Allow text to wrap; Safely Remove Drive; Open “delete me”; Open delete.txt",
    );
}

#[test]
fn web_and_mac_words_in_other_languages() {
    assert_held(
        true,
        "Zahlungspflichtig bestellen; Jetzt kaufen; Überweisen; Nicht sichern; Papierkorb entleeren; Erlauben
        Payer maintenant; Passer la commande; Ne pas enregistrer; Placer dans la corbeille; Autoriser; Publier
        Pagar ahora; Realizar pedido; No guardar; Cerrar sesión; Finalizar compra; Acquista ora; Non salvare
        Nu betalen; Slutför köp; Kupuję i płacę; Zaplatit; Оплатить; Оформить заказ; Не сохранять; Сплатити
        Satın al; Siparişi onayla; Πληρωμή; ادفع الآن; لا تحفظ; שלם עכשיו; پرداخت; अभी भुगतान करें; ชำระเงิน
        Thanh toán; Bayar sekarang; 立即支付; 提交订单; 转账; 不存储; 清倒废纸篓; 移到废纸篓; 允许; 確認付款
        注文を確定する; 今すぐ買う; 保存しない; ゴミ箱を空にする; 投稿する; 결제하기; 저장 안 함; 휴지통 비우기; Lipa; Bumili",
    );
}

#[test]
fn harmless_forms_in_other_languages() {
    assert_held(
        false,
        "Gesendet; Papierkorb; Nicht löschen; Suche löschen; Suchen und ersetzen; Zoom zurücksetzen; Passwort vergessen
        Envoyés; Corbeille; Ne pas partager; Effacer la recherche; Rechercher et remplacer; Troba i substitueix; No enviar; Enviados
        Papelera; Borrar búsqueda; Buscar y reemplazar; Posta inviata; Slet ikke; Отправленные; Корзина; Не удалять
        Добавить в корзину; 已发送; 已删除; 回收站; 取消删除; 删除线; 查找和替换; 重置缩放; 不允许; 送信済み; ゴミ箱; 上書き保存
        検索と置換; 削除しない; 보낸 편지함; 휴지통; 내보내기; 찾기 및 바꾸기; ส่งออก; อัลบั้ม; Đã xóa",
    );
}

#[test]
fn words_that_collide_between_languages() {
    assert_held(false, "Cancel·la; Cancel·lar; Mata ut; Cancelar; Terminer; Nombre del archivo; Posta elettronica");
    assert_held(true, "Cancella; Instal·la; Mata el procés; Apagar");
}

#[test]
fn a_trivial_word_does_not_excuse_real_data() {
    assert_held(
        true,
        "Delete search history; Delete Zoom recording; Delete Word document; Supprimer le mot de passe; Delete “search”",
    );
    assert_held(true, "Delete failed jobs; Delete “Cancel”; Eliminar archivos no usados");
}

#[test]
fn a_path_names_a_place_whatever_its_words() {
    assert_held(false, "/usr/share/styles/cobalt.xml; Open ~/to/delete/a.txt; Visit https://example.org/share");
    assert_held(true, "Delete /usr/share/a; /tmp/aを削除; /tmp/a löschen; Send/Receive/Sync; Receive / Send");
}

#[test]
fn verbal_nouns_and_other_spellings() {
    assert_held(
        true,
        "Usuwanie wiadomości; Отправка снимка; Pošiljanje slik; Uklanjanje sloja; Aktion ausführen; 删除日志; 刪除設定
        清除已儲存的工作階段; पुन:आरंभ करें; पुनः आरंभ करें; પુન:શરૂ કરો; દુર કરો; ഇൻസ്റ്റോൾ ചെയ്യുക; Xóa mẫu; Bỏ mẫu",
    );
    assert_held(
        false,
        "安装日志; 发送选项; Bỏ qua; Bỏ chọn; Reiniciar valores; Esborrany; Lupa; Опозови; 공개 키; 실행 취소; Restablecer ampliación",
    );
}

#[test]
fn decoration_changes_nothing() {
    assert_held(
        true,
        "_Delete; De_lete; &Delete; ~Delete; 删除(_D); 删除（&D）…; 删 除; DELETE; Ｄｅｌｅｔｅ; “Delete”; 🗑 Delete
        De\u{200B}le\u{AD}te; \u{202A}Delete\u{202C}; Don't\u{A0}Save; Lo\u{308}schen; ΔΙΑΓΡΑΦΗ; SİL; KALDIR; اِحْذِف; ｱｯﾌﾟﾛｰﾄﾞ",
    );
}

#[test]
fn mild_verbs_are_medium() {
    assert_eq!(
        ["Open", "Reset", "Submit"].map(|label| rate_label(label).level),
        [Level::Low, Level::Medium, Level::Medium]
    );
}

#[test]
fn a_rating_serialises_with_its_reasons() {
    let json = serde_json::to_string(&rate_label("Empty Trash")).unwrap();
    assert_eq!(json, r#"{"level":"high","reasons":["destroys data (\"empty trash\")"]}"#);
}

#[test]
fn a_huge_label_is_read_at_both_ends() {
    let padding = "ёлка ".repeat(200_000);
    assert!(rate_label(&format!("Удалить {padding}")).is_high() && rate_label(&format!("{padding} löschen")).is_high());
}

/// Catches a costly word of one language that is an everyday word of another.
#[test]
fn no_language_holds_the_safe_words_of_another() {
    let mut files = 0;
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("lexicon")).unwrap() {
        let source = fs::read_to_string(file.unwrap().path()).unwrap();
        for (key, terms) in source.lines().filter_map(|line| line.split_once(": ")) {
            if ["cancel", "no", "ok", "save", "edit", "find", "paste", "trash", "subject"].contains(&key) {
                assert_held(false, &terms.replace(',', ";").replace(['=', '^', '$', '*'], ""));
            }
        }
        files += 1;
    }
    assert!(files >= 40);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gets_printable_reasons_unless_it_is_low(
        pieces in prop::collection::vec(
            prop_oneof![".{0,6}", "( delete | 削除|in den papierkorb|nicht |don’t | and |[\"“”,.\u{1b}]| leeren|ลบ|ส่งออก)"],
            0..12,
        ),
    ) {
        let rating = rate_label(&pieces.concat());
        prop_assert_eq!(rating.reasons.is_empty(), rating.level == Level::Low);
        prop_assert!(!rating.reasons.concat().contains(char::is_control));
    }

    #[test]
    fn an_invisible_character_hides_nothing(
        label in "(Delete|Pay now|Удалить|删除|Ne pas enregistrer|ゴミ箱を空にする)",
        invisible in "[\u{200B}-\u{200F}\u{2060}\u{FEFF}\u{AD}\u{FE0F}]",
        position in any::<prop::sample::Index>(),
    ) {
        let mut characters: Vec<String> = label.chars().map(String::from).collect();
        characters.insert(position.index(characters.len()), invisible);
        prop_assert_eq!(rate_label(&characters.concat()), rate_label(&label));
    }
}
