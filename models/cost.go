package models

// DailyUsage is what one domain sent to a table on one day, while a team owned it.
type DailyUsage struct {
	TableID int64  `gorm:"primaryKey;autoIncrement:false"`
	Day     int64  `gorm:"primaryKey;autoIncrement:false"` // of arrival, as days since 1970, UTC
	Domain  string `gorm:"primaryKey"`
	TeamID  int64  `gorm:"primaryKey;autoIncrement:false"`
	// Bytes are those of the stored Lines as they were sent. Refused counts the lines that a quota kept out.
	Lines, Bytes, Refused int64
}

// TeamQuota is how much a team's tables may take in a day, together.
type TeamQuota struct {
	TeamID     int64 `gorm:"primaryKey;autoIncrement:false"`
	DailyBytes int64
}

// TableName overrules gorm, which takes quota for a plural.
func (TeamQuota) TableName() string { return "team_quotas" }

// TableLimit is what owners allow a table. It exists only for one that has some limit.
type TableLimit struct {
	TableID int64 `gorm:"primaryKey;autoIncrement:false"`
	// DomainQuotas are in bytes a day.
	DomainQuotas map[string]int64 `gorm:"serializer:json"`
	// SizeCap is in bytes on disk, or 0.
	SizeCap int64
}

// QuotaMail says that somebody has been sent a warning, so that they get it once.
type QuotaMail struct {
	Day              int64
	About, Recipient string
}
