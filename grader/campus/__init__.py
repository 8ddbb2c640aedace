"""Learning platforms (LTI 1.3) and single sign-on (OpenID Connect). No Flask."""
