// The account tab: signing in, settings and help.

const LOGIN = { email: 'demo@example.com', password: 'Shop-2468' };

screens.account = () =>
  tabPage('account', 'Account', `
    <div class="welcome"><h2>${state.signedIn ? 'Welcome back' : 'Hello'}</h2>
      <p>${state.signedIn ? LOGIN.email : 'Keep your basket on every device.'}</p>
      ${state.signedIn ? button('Sign out', does('signOut'), 'quiet') : button('Sign in', link('login'))}</div>
    ${list(row('Order history', link('history'), 'box'), row('Gift cards', does('openGiftCards'), 'gift'))}
    ${list(row('Settings', link('settings'), 'sliders'), row('Help', link('help'), 'help'))}`);

screens.login = () =>
  page('Sign in', form('signIn', field('Email', 'name="email" type="email"') + field('Password', 'name="password" type="password"'), 'Sign in'));
actions.signIn = (sent) => {
  state.signedIn = sent.email.value === LOGIN.email && sent.password.value === LOGIN.password;
  if (state.signedIn) history.back();
  else hint(sent, 'That email and password do not match.');
};
actions.signOut = () => {
  state.signedIn = false;
  redraw();
};

screens.history = () =>
  page('Order history', fault('spinner-history') ? spinner : notice('box', 'No orders yet', 'Your orders will be listed here.'));

actions.openGiftCards = () => (fault('crash-gift-cards') ? crash() : go('gift-cards'));
screens['gift-cards'] = () => page('Gift cards', notice('gift', 'Give something they will pick', 'Gift cards are sold in all our stores.'));

screens.settings = () =>
  page('Settings', `
    <h4>Notifications</h4>${list(toggle('Order updates'), toggle('New arrivals'), toggle('Price drops'))}
    <h4>Display</h4>${list('<label class="row"><span>Picture quality</span><input type="range"></label>')}
    <h4>More</h4>${list(row('Storage', link('storage')), row('About', link('about')))}
    ${button('Delete account', does('askToDelete'), 'danger')}`);
actions.askToDelete = () =>
  showDialog('Delete your account?', 'This cannot be undone.', button('Cancel', does('close'), 'quiet') + button('Delete', does('signOut'), 'danger'));

screens.storage = () =>
  page('Storage', list(fact('Pictures', '48 MB'), fact('Catalogue', '3 MB')) + button('Check for updates', does('checkCatalogue'), 'quiet'));
actions.checkCatalogue = () =>
  fault('freeze-storage') ? freeze() : showDialog('Up to date', 'You have the latest catalogue.', button('OK', does('close')));

screens.about = () =>
  page('About', notice('basket', 'Demo Shop 1.0', 'A small app for trying taprig on.') + list(row('Licence', link('licence'))));
screens.licence = () => (fault('blank-licence') ? '' : page('Licence', '<p>This app is part of taprig, under the Apache License, version 2.0.</p>'));

screens.help = () =>
  page('Help', list(row('Returns', link('returns')), row('Delivery times', link('delivery')))
    + list(row('Call us', 'href="tel:+442079460000"'), row('Our website', 'href="https://example.com/" target="_blank"')));
screens.returns = () =>
  page('Returns', `<div class="${fault('cut-off-returns') ? 'cut-off' : ''}"><h2>Changed your mind? Bring it back within thirty days</h2>
    <p>Take it to any store in its box, with the receipt, and we will refund the full price on the spot.</p></div>`);
