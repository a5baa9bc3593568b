package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/views"
)

// ChangePassword answers with a new session, as all the others end.
func (h *Handlers) ChangePassword(c echo.Context) error {
	return answerJSON(c, http.StatusOK, func(req accounts.PasswordRequest) (any, error) {
		return h.accounts.ChangePassword(c.Request().Context(), principal(c), c.RealIP(), req)
	})
}

// CreateResetLink makes a link for an administrator to pass on.
func (h *Handlers) CreateResetLink(c echo.Context) error {
	link, err := h.resetLink(c)
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusCreated, link)
}

func (h *Handlers) resetLink(c echo.Context) (accounts.ResetLink, error) {
	link, err := h.accounts.CreateResetLink(c.Request().Context(), principal(c), c.Param("email"))
	link.Link = h.absolute(c, link.Link)
	return link, err
}

// ForgotPassword mails such a link, and answers alike whether or not the address has an account.
func (h *Handlers) ForgotPassword(c echo.Context) error {
	var body struct {
		Email string `json:"email"`
	}
	if err := bindJSON(c, &body); err != nil {
		return err
	}
	return noContent(c, h.accounts.ForgotPassword(c.Request().Context(), c.RealIP(), body.Email))
}

// ResetPassword spends the link.
func (h *Handlers) ResetPassword(c echo.Context) error {
	return answerJSON(c, http.StatusOK, func(req accounts.ResetRequest) (any, error) {
		return h.accounts.ResetPassword(c.Request().Context(), req)
	})
}

// ForgotPasswordPage asks for an address.
func (h *Handlers) ForgotPasswordPage(c echo.Context) error {
	return h.render(c, http.StatusOK, views.ForgotPasswordPage(h.accounts.Abilities(), "", views.Form{}))
}

// SubmitForgotPassword is ForgotPassword for a browser.
func (h *Handlers) SubmitForgotPassword(c echo.Context) error {
	email := c.FormValue("email")
	if err := h.accounts.ForgotPassword(c.Request().Context(), c.RealIP(), email); err != nil {
		form, status := h.refused(c, err)
		return h.render(c, status, views.ForgotPasswordPage(h.accounts.Abilities(), "", form))
	}
	return h.render(c, http.StatusOK, views.ForgotPasswordPage(h.accounts.Abilities(), email, views.Form{}))
}

// ResetPasswordPage is where the link leads.
func (h *Handlers) ResetPasswordPage(c echo.Context) error {
	return h.showReset(c, c.QueryParam("token"), views.Form{}, http.StatusOK)
}

// SubmitResetPassword sets the password, and signs the browser in.
func (h *Handlers) SubmitResetPassword(c echo.Context) error {
	var req accounts.ResetRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	session, err := h.accounts.ResetPassword(c.Request().Context(), req)
	if err != nil {
		form, status := h.refused(c, err)
		return h.showReset(c, req.Token, form, status)
	}
	return h.enter(c, session, "/", nil)
}

func (h *Handlers) showReset(c echo.Context, token string, form views.Form, status int) error {
	email, err := h.accounts.CheckReset(c.Request().Context(), token)
	if err != nil {
		form, status = h.refused(c, err)
		return h.render(c, status, views.ForgotPasswordPage(h.accounts.Abilities(), "", form))
	}
	return h.render(c, status, views.ResetPasswordPage(token, email, form))
}
