<!-- Logbay rewrites this file each time it starts the engine. -->
<clickhouse>
  <profiles>
    <default/>
    <boot><max_sessions_for_user>1</max_sessions_for_user></boot>
  </profiles>
  <users>
    <!-- The engine's prompt holds this account's only session, so nobody else can have one. -->
    <default>
      <no_password/>
      <networks><ip>127.0.0.1</ip></networks>
      <profile>boot</profile>
      <grants><query>GRANT SYSTEM LISTEN ON *.*</query></grants>
    </default>
    <{{.Writer.Name}}>
      <password_sha256_hex>{{.Writer.PasswordHash}}</password_sha256_hex>
      <networks><ip>127.0.0.1</ip></networks>
      <profile>default</profile>
      <grants>
        <query>GRANT ALL ON logbay.*</query>
        <query>GRANT SELECT ON system.*</query>
        <query>GRANT KILL QUERY ON *.*</query>
        <query>GRANT TABLE ENGINE ON MergeTree</query>
        <query>GRANT TABLE ENGINE ON ReplacingMergeTree</query>
        <query>GRANT TABLE ENGINE ON Atomic</query>
      </grants>
    </{{.Writer.Name}}>
    <{{.Reader.Name}}>
      <password_sha256_hex>{{.Reader.PasswordHash}}</password_sha256_hex>
      <networks><ip>127.0.0.1</ip></networks>
      <profile>default</profile>
      <grants><query>GRANT SELECT ON logbay.*</query></grants>
    </{{.Reader.Name}}>
  </users>
</clickhouse>
