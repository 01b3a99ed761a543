// Text in the current screen's language.

import { chance, int, pick, times, weighted } from "./random.js";

const LABELS = {
  en: "OK,Cancel,Done,Save,Edit,Back,Next,Skip,Home,Search,Settings,Profile,Cart,Orders,Sign in,Log out,Continue,Delete,Share,More,See all,Add,Apply,Close,Help,Email,Password,Name,Phone number,Notifications,Privacy,Wi-Fi,Dark mode,Language,About,Forgot password?,Add to cart,Get started,Not now,Allow,Yes,No,Filter,Today,Messages,Account,Terms of use,Send,Learn more,Create account,Remember me,Volume,General,Reports",
  de: "OK,Abbrechen,Fertig,Sichern,Zurück,Weiter,Start,Suche,Einstellungen,Konto,Löschen,Teilen,Mehr,Hilfe,Passwort,Mitteilungen,Über,Anmelden,Größe",
  ru: "ОК,Отмена,Готово,Сохранить,Изменить,Назад,Далее,Главная,Поиск,Настройки,Профиль,Корзина,Заказы,Войти,Выйти,Удалить,Ещё,Все,Добавить,Закрыть,Помощь,Пароль,Имя,Уведомления,Язык,Да,Нет,Забыли пароль?",
  zh_CN: "确定,取消,完成,保存,编辑,返回,下一步,首页,搜索,设置,我的,购物车,订单,登录,退出登录,删除,分享,更多,查看全部,添加,关闭,帮助与反馈,密码,手机号,消息通知,隐私,通用,发现,立即购买,提交,请输入内容,账号与安全",
  ko: "확인,취소,완료,저장,편집,뒤로,다음,홈,검색,설정,마이페이지,장바구니,주문내역,로그인,삭제,공유,더보기,전체,추가,닫기,고객센터,비밀번호,알림,카테고리,베스트,추천,이벤트,구매하기,찜,혜택,전체보기",
  ja: "OK,キャンセル,完了,保存,編集,戻る,次へ,ホーム,検索,設定,マイページ,カート,ログイン,削除,共有,もっと見る,追加,閉じる,ヘルプ,パスワード,お知らせ",
};

const fakers = {};
for (const name of Object.keys(LABELS)) {
  fakers[name] = (await import(`../node_modules/@faker-js/faker/dist/locale/${name}.js`)).faker;
}

export let language = "en";
let faker = fakers.en;

export function chooseLanguage() {
  language = weighted([46, "en"], [4, "de"], [11, "ru"], [17, "zh_CN"], [18, "ko"], [4, "ja"]);
  faker = fakers[language];
  faker.seed(int(0, 1e9));
}

export const label = () => pick(...LABELS[language].split(","));
export const price = () => pick(`$${int(1, 300)}.${int(10, 99)}`, `${int(1, 99)},${int(100, 999)}`, `¥${int(5, 900)}`, `-${int(1, 900)}.00`);
export const time = () => `${int(1, 23)}:${int(10, 59)}`;
export const value = () => pick(price, time, label, () => `${int(0, 120)}`, () => `${int(1, 99)}%`, () => `${int(1, 12)}/${int(1, 28)}/20${int(10, 30)}`)();
export const entry = () => pick(title, () => fakers.en.internet.email().toLowerCase(), () => faker.phone.number(), () => "•".repeat(int(4, 10)))();

export function title() {
  const product = () => (["en", "ru", "zh_CN"].includes(language) ? faker.commerce.productName() : `${label()} ${label()}`);
  return pick(label, label, product, () => faker.person.fullName(), () => faker.location.city())();
}

export function sentence() {
  if (language === "zh_CN") return times(int(2, 5), title).join(pick("", "，")) + "。";
  return language === "en" && chance(0.6) ? pick(faker.hacker.phrase, faker.commerce.productDescription, faker.company.catchPhrase)() : faker.lorem.sentence();
}

export const paragraph = () => times(int(1, 3), sentence).join(" ");
