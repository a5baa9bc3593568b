package sso

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/logbay/logbay/internal/fault"
)

// Identity is a user as the provider knows them. Issuer and Subject never change; the rest may.
type Identity struct {
	Issuer, Subject, Email, Name string
	Groups                       []string
}

type claims map[string]any

// ask trades code for the user's claims.
func (p *Provider) ask(ctx context.Context, found *discovery, attempt Attempt, code string) (said claims, err error) {
	token, err := found.oauth.Exchange(ctx, code, oauth2.VerifierOption(attempt.Verifier))
	if err != nil {
		return nil, err
	}
	raw, _ := token.Extra("id_token").(string)
	id, err := found.Verifier(&oidc.Config{ClientID: p.cfg.ClientID}).Verify(ctx, raw)
	if err != nil {
		return nil, err
	}
	if id.Nonce != attempt.Nonce || id.Subject == "" {
		return nil, errors.New("the ID token has another sign-in's nonce, or no subject")
	}
	if err := id.Claims(&said); err != nil {
		return nil, err
	}
	if said["email"] != nil && said["email_verified"] != nil && said.at(p.cfg.GroupsClaim) != nil || found.UserInfoEndpoint() == "" {
		return said, nil
	}

	// Some providers keep the ID token small, and tell the rest only here.
	info, err := found.UserInfo(ctx, oauth2.StaticTokenSource(token))
	if err != nil {
		return nil, err
	}
	if info.Subject != id.Subject {
		return nil, errors.New("the user info is about another subject than the ID token")
	}
	var more claims
	if err := info.Claims(&more); err != nil {
		return nil, err
	}
	if said["email"] != nil && said["email"] != more["email"] {
		delete(more, "email_verified") // it is said of another address
	}
	maps.Copy(more, said)
	return more, nil
}

func (p *Provider) identity(said claims) (Identity, error) {
	identity := Identity{
		Issuer: p.cfg.Issuer, Subject: said.text("sub"), Email: strings.ToLower(said.text("email")),
		Name: cmp.Or(said.text("name"), said.text("preferred_username")), Groups: said.list(p.cfg.GroupsClaim),
	}
	atDomain := func(domain string) bool {
		return strings.HasSuffix(identity.Email, "@"+strings.ToLower(strings.TrimPrefix(domain, "@")))
	}
	verified := said["email_verified"] // which some providers send as text
	switch {
	case identity.Email == "":
		return identity, fault.New(fault.Forbidden, "Your provider sent no e-mail address. Its administrator can release the claim email to Logbay.")
	case verified == nil && !p.cfg.TrustEmail:
		return identity, fault.New(fault.Forbidden,
			"Your provider does not say that %.254s is verified. Verify it there. If it never says, Logbay's operator can set --oidc-trust-email.", identity.Email)
	case verified != nil && fmt.Sprint(verified) != "true":
		return identity, fault.New(fault.Forbidden, "Your provider has not verified %.254s. Verify it there, and try again.", identity.Email)
	case len(p.cfg.Domains) > 0 && !slices.ContainsFunc(p.cfg.Domains, atDomain):
		return identity, fault.New(fault.Forbidden, "%.254s is not at a domain that may sign in here. Use your work account.", identity.Email)
	}
	return identity, nil
}

func (c claims) text(name string) string {
	text, _ := c[name].(string)
	return text
}

// at takes a name as it is, as some are web addresses, and else as a path such as realm_access.roles.
func (c claims) at(name string) any {
	if value, ok := c[name]; ok {
		return value
	}
	first, rest, _ := strings.Cut(name, ".")
	if inner, ok := c[first].(map[string]any); ok {
		return claims(inner).at(rest)
	}
	return nil
}

// list also reads a lone text, which is how some providers send a list of one.
func (c claims) list(name string) (texts []string) {
	items, ok := c.at(name).([]any)
	if !ok {
		items = []any{c.at(name)}
	}
	for _, item := range items {
		if text, _ := item.(string); text != "" {
			texts = append(texts, text)
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}
