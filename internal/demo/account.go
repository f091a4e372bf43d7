package demo

import (
	"net/http"
	"strings"
)

type loginForm struct {
	Typed, Username, Password string
	Refused                   bool
}

func (s *Site) showLogin(v *visit) response {
	if v.session.LoggedIn {
		return redirect("/account")
	}
	return showPage("login", "Log in", loginForm{Username: Username, Password: Password})
}

func (s *Site) logIn(v *visit) response {
	typed := strings.TrimSpace(v.PostForm.Get("username"))
	if !strings.EqualFold(typed, Username) || v.PostForm.Get("password") != Password {
		form := loginForm{Typed: typed, Username: Username, Password: Password, Refused: true}
		return showPage("login", "Log in", form).withStatus(http.StatusUnauthorized)
	}
	v.session.LoggedIn = true
	return redirect("/account")
}

func (s *Site) logOut(v *visit) response {
	v.session.LoggedIn = false
	return redirect("/login")
}

func (s *Site) showAccount(v *visit) response {
	if !v.session.LoggedIn {
		return redirect("/login")
	}
	return showPage("account", "Your account", Username)
}

func (s *Site) recordConsent(v *visit) response {
	choice := v.PostForm.Get("choice")
	if choice != "accepted" && choice != "rejected" {
		return sendJSON(http.StatusBadRequest, refusal{Message: "The choice must be accepted or rejected"})
	}
	v.session.Consent = choice
	return sendJSON(http.StatusOK, struct{}{})
}
