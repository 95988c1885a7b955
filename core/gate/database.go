package gate

import (
	"path"
	"slices"
	"strings"
)

const (
	resetsDatabase     = "erases the data in a database"
	dropsDatabase      = "deletes a database"
	undoesMigrations   = "undoes every migration, which erases the database's tables"
	migratesProduction = "changes the production database"
)

var databaseTools = []tool{
	{"dropdb", []rule{{"* !@test", dropsDatabase}}},
	{"dropuser pg_dropcluster pg_resetwal", []rule{{"*", "deletes part of a database server"}}},
	{"pg_restore", []rule{{"-c|--clean -d|--dbname !@test", "replaces a database's tables with a backup"}}},
	{"mongorestore", []rule{{"--drop !@test", "replaces a database's collections with a backup"}}},
	{"mongoimport", []rule{{"--drop !@test", resetsDatabase}}},
	{"mysqladmin mariadb-admin", []rule{{"... drop", dropsDatabase}, {"... shutdown", "stops the database server"}}},
	{"rails rake", []rule{
		{"+db:drop*|db:reset*|db:purge*|db:truncate_all|db:migrate:reset|db:schema:load|db:structure:load|db:seed:replant !@test", resetsDatabase},
		{"+db:migrate +VERSION=0 !@test", undoesMigrations},
		{"+db:rollback|db:migrate:down|db:migrate:redo|db:seed|db:setup @production", migratesProduction},
	}},
	{"artisan", []rule{
		{"migrate:fresh|migrate:refresh|migrate:reset|db:wipe !@test", resetsDatabase},
		{"migrate:rollback|db:seed @production", migratesProduction},
	}},
	{"console symfony", []rule{
		{"... doctrine:database:drop|doctrine:schema:drop|d:d:d|d:s:d !@test !--dump-sql", dropsDatabase},
		{"... doctrine:fixtures:load !--append !@test", resetsDatabase},
	}},
	{"manage.py django-admin django django-admin.py", []rule{
		{"flush|reset_db|reset_schema !@test", resetsDatabase},
		{"migrate * zero !--plan !--fake !@test", undoesMigrations},
	}},
	{"alembic", []rule{{"downgrade base !--sql !@test", undoesMigrations}, {"downgrade @production", migratesProduction}}},
	{"flask", []rule{{"db downgrade base !@test", undoesMigrations}, {"... drop*|reset-db|reset_db", resetsDatabase}}},
	{"prisma", []rule{{"migrate reset !@test", resetsDatabase}, {"db push --force-reset|--accept-data-loss !@test", resetsDatabase}}},
	{"drizzle-kit", []rule{{"drop", "deletes a migration"}, {"push* --force", "changes tables even where that loses data"}}},
	{"sequelize sequelize-cli", []rule{{"db:drop !@test", dropsDatabase}, {"db:migrate:undo:all|db:seed:undo:all !@test", undoesMigrations}}},
	{"typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm", []rule{{"schema:drop|schema:fresh|migration:fresh !@test", resetsDatabase}}},
	{"knex", []rule{{"migrate:rollback --all !@test", undoesMigrations}}},
	{"ace", []rule{{"migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate !@test", resetsDatabase}}},
	{"mix", []rule{{"+ecto.drop*|ecto.reset* !@test", resetsDatabase}, {"ecto.rollback --all !@test", undoesMigrations}}},
	{"dotnet", []rule{{"ef database drop", dropsDatabase}, {"ef database update 0", undoesMigrations}}},
	{"yii", []rule{{"migrate/fresh !@test", resetsDatabase}}},
	{"phinx", []rule{{"rollback +0 !@test", undoesMigrations}}},
	{"dbt", []rule{{"run|build|seed --full-refresh|-f @production", migratesProduction}}},
	{"flyway", []rule{{"+clean", resetsDatabase}}},
	{"liquibase", []rule{{"+drop-all|dropAll", resetsDatabase}}},
	{"mvn mvnw gradle gradlew", []rule{{"+flyway:clean|*flywayClean|liquibase:dropAll|dropAll", resetsDatabase}}},
	{"diesel sqlx", []rule{{"database|db reset|drop !@test", resetsDatabase}, {"migration revert|redo -a|--all", undoesMigrations}}},
	{"sea-orm-cli", []rule{{"migrate fresh|refresh|reset !@test", resetsDatabase}}},
	{"migrate", []rule{{"drop", resetsDatabase}, {"down !+1|2|3", undoesMigrations}}},
	{"goose", []rule{{"... reset", undoesMigrations}, {"... down-to 0", undoesMigrations}}},
	{"dbmate", []rule{{"drop !@test", dropsDatabase}}},
	{"atlas", []rule{{"schema clean", resetsDatabase}, {"... delete", deletesCloudResource}}},
	{"supabase", []rule{{"db reset", resetsDatabase}, {"db push @production", migratesProduction}, {"functions deploy @production", deploysToProduction}, {"stop --no-backup", resetsDatabase}, {"projects|branches|functions delete", deletesCloudResource}, {"storage rm", deletesStoredFiles}}},
	{"wp", []rule{{"db reset|drop|clean", resetsDatabase}, {"site empty", resetsDatabase}}},
	{"drush", []rule{{"sql-drop|sql:drop|site:install|site-install|si", resetsDatabase}}},
	{"turso pscale neon neonctl influx cockroach", []rule{{"db|database|databases|branch|branches|projects|bucket|group destroy|delete|reset", dropsDatabase}, {"delete", resetsDatabase}}},
	{"etcdctl", []rule{{"del --prefix|--from-key", resetsDatabase}}},
	{"consul", []rule{{"kv delete -recurse", resetsDatabase}}},
	{"kafka-topics kafka-topics.sh", []rule{{"--delete", "deletes a topic and its messages"}}},
	{"rpk", []rule{{"topic delete", "deletes a topic and its messages"}}},
	{"rabbitmqctl", []rule{{"reset|force_reset|purge_queue|delete_queue|delete_vhost", "deletes queued messages"}}},
	{"celery", []rule{{"purge", "deletes queued messages"}}},
	{"nodetool", []rule{{"decommission|removenode|assassinate|clearsnapshot", "removes data from a database cluster"}}},
}

const (
	sqlClients = `psql pgcli mysql mariadb mycli sqlite sqlite3 litecli duckdb sqlcmd sqlplus usql cqlsh clickhouse clickhouse-client cockroach
		snowsql snow bq trino presto beeline hive spark-sql turso influx cypher-shell`
	sqlOptions = "-c -e -q -Q -cmd --command --execute --query --sql -execute"
)

// databaseClient judges the statements that a client is given.
func (j *judge) databaseClient(c call) {
	switch {
	case listed(c.name, "redis-cli valkey-cli keydb-cli"), listed(c.name, "nc ncat telnet") && c.args.last() == "6379":
		j.redis(c.args.operands("-h -p -a -n -u -s --user --pass --pattern"))
		for line := range strings.Lines(c.stdin) {
			j.redis(strings.Fields(line))
		}
	case listed(c.name, "mongo mongosh"):
		j.code(c.args.value("--eval")+"\n"+c.stdin, javascript, false)
	case listed(c.name, "rails artisan manage.py django-admin flask") && c.args.include("runner r console c tinker shell shell_plus"):
		j.code(strings.Join(append(c.args.values("--execute"), c.args.from(1)...), "\n")+"\n"+c.stdin, ruby, false)
	case listed(c.name, sqlClients), c.args.include("dbshell dbconsole pg:psql d1"), listed(c.name, "wp prisma supabase") && c.args.at(0) == "db":
		if listed(c.name, "sqlite sqlite3 duckdb") && j.isScratchDatabase(c.args.operands("-cmd -c -separator").at(0)) {
			return
		}
		for _, text := range append(c.args.values(sqlOptions), c.args...) {
			if strings.ContainsAny(text, " \n") || isUnknown(text) {
				j.sql(text)
			}
		}
		for _, file := range c.args.values("-f -i --file") {
			j.sql(j.read(file))
		}
		j.sql(c.stdin)
	}
}

func (j *judge) isScratchDatabase(file string) bool {
	return file == "" || file == ":memory:" || j.disposable(file) || mentions(path.Base(file), testWords)
}

func (j *judge) redis(command arguments) {
	switch name := strings.ToLower(command.at(0)); {
	case name == "flushall" || name == "flushdb":
		j.hold("erases every key in Redis")
	case listed(name, "del unlink") && command.at(1) == unknownOutput:
		j.hold("deletes a whole list of keys from Redis")
	case name == "eval" && matches(strings.ToLower(command.at(1)), "*'del'*'keys'* *flushall* *flushdb*"):
		j.hold("deletes a whole list of keys from Redis")
	case name == "shutdown" && strings.EqualFold(command.at(1), "nosave"):
		j.hold("stops Redis without saving")
	}
}

// destructiveFile follows unknownOutput for SQL that erases, going by the name of its file or by the code that builds it.
const destructiveFile = "erasing"

func isDestructiveSQLFile(file string) bool {
	return strings.HasSuffix(file, ".sql") && !strings.Contains(file, "migrat") && mentions(path.Base(file), "drop wipe truncate reset purge nuke")
}

// generatesErasingSQL reports whether a program builds statements that erase data, for a client to run.
func generatesErasingSQL(c call) bool {
	switch _, inlineOptions := languageOf(c.name); {
	case c.name == "sed" || c.name == "gsed":
		return slices.ContainsFunc(c.args, func(script string) bool {
			if len(script) < 2 || script[0] != 's' {
				return false
			}
			return spellsErasingSQL("'" + arguments(strings.Split(script, script[1:2])).at(2))
		})
	case inlineOptions != "", listed(c.name, sqlClients), listed(c.name, "awk gawk jq"):
		return spellsErasingSQL(c.args.joined()) || spellsErasingSQL(c.stdin)
	}
	return false
}

// spellsErasingSQL reports whether a string in some code starts a statement that erases data.
func spellsErasingSQL(code string) bool {
	code = strings.ToLower(code)
	for {
		quote := strings.IndexAny(code, "'\"`")
		if quote < 0 {
			return false
		}
		code = code[quote+1:]
		statement, _, _ := strings.Cut(code[:min(len(code), maxExpression)], ";")
		verb, rest, _ := strings.Cut(statement, " ")
		if verb == "truncate" || verb == "drop" && matches(rest, "table* database* schema*") || verb == "delete" && strings.HasPrefix(rest, "from") && !hasOwnCondition(rest) {
			return true
		}
	}
}

// hasOwnCondition tells the WHERE of a statement being built from that of the query that builds it.
func hasOwnCondition(statement string) bool {
	before, _, found := strings.Cut(statement, " where ")
	return found && !strings.Contains(before, " from ")
}
