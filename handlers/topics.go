package handlers

import (
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/kafka"
	"github.com/logbay/logbay/views"
)

// ListTopics lists a table's Kafka topics with their lag, and what its team may attach.
func (h *Handlers) ListTopics(c echo.Context) error {
	topics, err := h.kafka.Topics(c.Request().Context(), principal(c), c.Param("table"))
	if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, topics)
}

// AttachTopic starts to read a topic into a table.
func (h *Handlers) AttachTopic(c echo.Context) error {
	return answerJSON(c, http.StatusCreated, func(req kafka.TopicRequest) (any, error) {
		return h.kafka.Attach(c.Request().Context(), principal(c), c.Param("table"), req)
	})
}

// PatchTopic pauses or resumes a topic.
func (h *Handlers) PatchTopic(c echo.Context) error {
	var req struct {
		Paused *bool `json:"paused"`
	}
	if err := bindJSON(c, &req); err != nil {
		return err
	}
	if req.Paused == nil {
		return fault.InField("paused", "Set paused to true or false.")
	}
	return noContent(c, h.kafka.SetPaused(c.Request().Context(), principal(c), c.Param("table"), topicID(c), *req.Paused))
}

// DetachTopic ends the reading of a topic.
func (h *Handlers) DetachTopic(c echo.Context) error {
	return noContent(c, h.kafka.Detach(c.Request().Context(), principal(c), c.Param("table"), topicID(c)))
}

// topicID is one that no topic has, if the path holds no number.
func topicID(c echo.Context) int64 {
	id, _ := strconv.ParseInt(c.Param("topic"), 10, 64)
	return id
}

// TopicsPage shows a table's Kafka topics.
func (h *Handlers) TopicsPage(c echo.Context) error {
	return h.showTopics(c, http.StatusOK, views.Form{})
}

// SubmitTopic attaches a topic.
func (h *Handlers) SubmitTopic(c echo.Context) error {
	var req kafka.TopicRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	_, err := h.kafka.Attach(c.Request().Context(), principal(c), c.Param("table"), req)
	return h.answerOnTopics(c, err)
}

// SubmitPauseTopic pauses or resumes a topic.
func (h *Handlers) SubmitPauseTopic(c echo.Context) error {
	return h.answerOnTopics(c, h.kafka.SetPaused(c.Request().Context(), principal(c), c.Param("table"), topicID(c), c.FormValue("paused") == "true"))
}

// SubmitDetachTopic detaches a topic.
func (h *Handlers) SubmitDetachTopic(c echo.Context) error {
	return h.answerOnTopics(c, h.kafka.Detach(c.Request().Context(), principal(c), c.Param("table"), topicID(c)))
}

func (h *Handlers) answerOnTopics(c echo.Context, err error) error {
	if err == nil {
		return seeOther(c, views.TopicsURL(c.Param("table")))
	}
	return h.refuseOwnersForm(c, err, func(form views.Form, status int) error { return h.showTopics(c, status, form) })
}

func (h *Handlers) showTopics(c echo.Context, status int, form views.Form) (err error) {
	ctx, who, name, view := c.Request().Context(), principal(c), c.Param("table"), views.TableTopics{Form: form}
	if view.Topics, err = h.kafka.Topics(ctx, who, name); err != nil {
		return err
	}
	if view.Table, err = h.tables.Get(ctx, who, name); err != nil {
		return err
	}
	return h.render(c, status, views.TopicsPage(view))
}
