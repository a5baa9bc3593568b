package handlers

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/parsing"
	"github.com/logbay/logbay/views"
)

// ProposalPage asks for sample lines.
func (h *Handlers) ProposalPage(c echo.Context) error {
	if _, err := h.accounts.Me(c.Request().Context(), principal(c)); err != nil {
		return err
	}
	return h.render(c, http.StatusOK, views.ProposalPage(views.TableProposal{}))
}

// SubmitProposal shows the table that suits pasted lines, or the start of a file.
func (h *Handlers) SubmitProposal(c echo.Context) error {
	var view views.TableProposal
	var err error
	if view.Sample, err = sampleOf(c); err == nil {
		view.Proposal, err = h.parsing.Propose(c.Request().Context(), principal(c), parsing.ProposalRequest{Sample: view.Sample})
	}
	if err == nil {
		return h.render(c, http.StatusOK, views.ProposalPage(view))
	}
	return h.refuseOwnersForm(c, err, func(form views.Form, status int) error {
		view.Error = form.Error
		return h.render(c, status, views.ProposalPage(view))
	})
}

// sampleOf takes the form's file if one was chosen, and else the text that comes before it.
func sampleOf(c echo.Context) (sample string, err error) {
	parts, err := c.Request().MultipartReader()
	if err != nil {
		return "", unreadable(err, brokenUpload)
	}
	for range 2 {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the form was cut off
			break
		} else if err != nil {
			return "", unreadable(err, brokenUpload)
		}
		text, err := startOf(part)
		if err != nil {
			return sample, unreadable(err, brokenUpload)
		}
		sample = cmp.Or(text, sample)
	}
	return sample, nil
}

func startOf(file io.Reader) (string, error) {
	plain, err := new(decode.Decompressor).Open(file, "", func(int64) error { return nil }) // one bounded window
	if err != nil {
		return "", err
	}
	defer plain.Close()
	text, err := decode.UTF8(plain)
	if err != nil {
		return "", err
	}
	start, err := io.ReadAll(io.LimitReader(text, parsing.MaxSampleBytes))
	return strings.ToValidUTF8(string(start), "\ufffd"), err
}

// pipeline is the one that a proposal put into the new-table form.
func (f tableForm) pipeline() (steps parsing.Pipeline, err error) {
	if f.Pipeline == "" {
		return steps, nil
	}
	if err := json.Unmarshal([]byte(f.Pipeline), &steps.Steps); err != nil {
		return steps, fault.Wrap(err, fault.Invalid, "The proposed pipeline could not be read. Start again from the sample lines.")
	}
	return steps, steps.Check()
}
