"""Learning platforms (LTI 1.3) and single sign-on (OpenID Connect). No Flask.

`outgoing`, `signatures`, `services` and `oidc` load requests, joserfc or Authlib. Other modules
import them inside functions, so that a server which uses neither protocol stays small.
"""
