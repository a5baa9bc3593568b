package app

import "github.com/logbay/logbay/internal/kafka"

// wireKafka comes after the intake, so that the consumers stop before it does.
func (s *Server) wireKafka(cfg kafka.Config) *kafka.Service {
	cfg.Ingest, cfg.Log, cfg.Now = s.Intake, s.cfg.Log, s.cfg.Now
	topics := kafka.New(cfg)
	s.onStop(topics.Start())
	return topics
}
