package notify

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/logbay/logbay/internal/fault"
)

const (
	// Past usualBodyBytes, which is what proxies take by default, only sampledAlerts keep their sample lines.
	usualBodyBytes = 1 << 20
	sampledAlerts  = 10
)

func webhook() Type {
	return Type{
		Name: "webhook", Title: "Webhook", Needs: []string{"url"}, Takes: []string{"secret", "headers", "template"},
		Parallel: 8, check: checkWebhook, send: sendWebhook,
	}
}

// webhookBody is version 4 of Alertmanager's.
type webhookBody struct {
	Version           string            `json:"version"`
	GroupKey          string            `json:"groupKey"`
	TruncatedAlerts   int               `json:"truncatedAlerts"`
	Status            string            `json:"status"`
	Receiver          string            `json:"receiver"`
	GroupLabels       map[string]string `json:"groupLabels"`
	CommonLabels      map[string]string `json:"commonLabels"`
	CommonAnnotations map[string]string `json:"commonAnnotations"`
	ExternalURL       string            `json:"externalURL"`
	Alerts            []webhookAlert    `json:"alerts"`
}

type webhookAlert struct {
	Status string `json:"status"`
	prometheusAlert
	Fingerprint string `json:"fingerprint"`
}

type prometheusAlert struct {
	Labels       map[string]string `json:"labels"`
	Annotations  map[string]string `json:"annotations"`
	StartsAt     time.Time         `json:"startsAt"`
	EndsAt       time.Time         `json:"endsAt"`
	GeneratorURL string            `json:"generatorURL"`
}

func (m Message) forPrometheus(alert Alert) prometheusAlert {
	labels := map[string]string{"alertname": m.Rule.Name}
	maps.Copy(labels, alert.Labels)
	return prometheusAlert{labels, m.annotations(alert), alert.StartsAt.UTC(), alert.EndsAt.UTC(), cmp.Or(alert.LinesURL, m.Rule.URL)}
}

func (s *Sender) webhookBody(target Target, m Message) ([]byte, error) {
	firing, _ := m.Count()
	body := webhookBody{
		Version: "4", GroupKey: fmt.Sprintf(`{}:{rule="%d"}`, m.Rule.ID), Status: status(firing > 0), Receiver: target.Name, ExternalURL: s.url,
		GroupLabels: map[string]string{"alertname": m.Rule.Name}, CommonLabels: map[string]string{}, CommonAnnotations: map[string]string{},
		Alerts: make([]webhookAlert, len(m.Alerts)),
	}
	for i, alert := range m.Alerts {
		each := m.forPrometheus(alert)
		body.Alerts[i] = webhookAlert{status(alert.Firing()), each, alert.Fingerprint}
		if i == 0 {
			body.CommonLabels, body.CommonAnnotations = maps.Clone(each.Labels), maps.Clone(each.Annotations)
		}
		maps.DeleteFunc(body.CommonLabels, func(name, value string) bool { return each.Labels[name] != value })
		maps.DeleteFunc(body.CommonAnnotations, func(name, value string) bool { return each.Annotations[name] != value })
	}
	if target.Template == "" {
		return encode(body), nil
	}
	return fill(target.Template, target.header().Get("Content-Type"), body)
}

func checkWebhook(s *Sender, target Target) error {
	if _, err := signer(target.Secret); err != nil {
		return err
	}
	for _, example := range Examples("team", s.url, "example", time.Now()) {
		if _, err := s.webhookBody(target, example); err != nil {
			return err
		}
	}
	return nil
}

// signer is nil without a secret.
func signer(secret string) (*standardwebhooks.Webhook, error) {
	if secret == "" {
		return nil, nil
	}
	if !strings.HasPrefix(secret, "whsec_") {
		return standardwebhooks.NewWebhookRaw([]byte(secret))
	}
	key, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return nil, fault.InField("secret", "After whsec_ a secret must be base64. Make one with: echo whsec_$(openssl rand -base64 32)")
	}
	return key, nil
}

func sendWebhook(a *attempt) error {
	body, err := a.webhookBody(a.target, a.Message)
	if err != nil || len(body) > usualBodyBytes {
		body, err = a.webhookBody(a.target, a.Message.WithoutSamples(sampledAlerts))
	}
	key, keyErr := signer(a.target.Secret)
	if err := cmp.Or(err, keyErr); err != nil {
		return err
	}
	header, now := a.target.header(), time.Now()
	header.Set(standardwebhooks.HeaderWebhookID, a.ID)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if key != nil {
		signature, err := key.Sign(a.ID, now, body)
		if err != nil {
			return err
		}
		header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	}
	_, err = a.request(http.MethodPost, a.target.URL, header, body)
	return err
}
