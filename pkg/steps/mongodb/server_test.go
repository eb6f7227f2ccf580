package mongodb_test

import (
	"context"
	"strings"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/gooseneck/gooseneck/internal/servertest"
	"github.com/gooseneck/gooseneck/internal/steptest"
	_ "github.com/gooseneck/gooseneck/pkg/steps/mongodb"
)

const secret = "s3cret-of-loader" //nolint:gosec // of a server that lives for one test

type server struct {
	port, certificate string
	client            *mongo.Client
	orders            *mongo.Collection
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t testing.TB) *server {
	s := &server{port: servertest.Ports(t, 1)[0], certificate: servertest.Certificate(t)}
	servertest.Start(t, servertest.Listening(s.port), "mongod", "--dbpath=.", "--bind_ip=127.0.0.1", "--port="+s.port,
		"--tlsMode=allowTLS", "--tlsCertificateKeyFile="+s.certificate, "--tlsCAFile="+s.certificate, "--tlsAllowConnectionsWithoutCertificates",
		"--nounixsocket", "--wiredTigerCacheSizeGB=1", "--setParameter=enableTestCommands=1", "--setParameter=diagnosticDataCollectionEnabled=false")
	var err error
	s.client, err = mongo.Connect(options.Client().ApplyURI("mongodb://127.0.0.1:" + s.port))
	must(t, err)
	t.Cleanup(func() {
		ended, cancel := context.WithCancel(context.Background())
		cancel()
		_ = s.client.Disconnect(ended) // the server has gone
	})
	s.orders = s.client.Database("shop").Collection("orders")
	return s
}

// settings gives the XML of the collection after the given tags, which so count first.
func (s *server) settings(tags string, more ...string) string {
	return steptest.Tags(strings.TrimPrefix(tags+"|hostname=127.0.0.1|port="+s.port+"|db_name=shop|collection=orders", "|")) + strings.Join(more, "")
}

func fields(items ...string) string {
	return "<mongo_fields>" + steptest.Items("mongo_field", items...) + "</mongo_fields>"
}

func (s *server) command(t testing.TB, database, text string) {
	t.Helper()
	var command bson.D
	must(t, bson.UnmarshalExtJSON([]byte(text), false, &command))
	must(t, s.client.Database(database).RunCommand(t.Context(), command).Err())
}

// fill leaves just the given documents, in Extended JSON.
func (s *server) fill(t testing.TB, docs string) {
	t.Helper()
	s.command(t, "shop", `{"delete":"orders","deletes":[{"q":{},"limit":0}]}`)
	if docs != "" {
		s.command(t, "shop", `{"insert":"orders","documents":[`+docs+`]}`)
	}
}

// holds compares the documents, in Extended JSON and without the ids that were made for them.
func (s *server) holds(t testing.TB, want string) {
	t.Helper()
	cursor, err := s.orders.Find(t.Context(), bson.D{})
	must(t, err)
	var docs []bson.D
	must(t, cursor.All(t.Context(), &docs))
	var got []string
	for _, doc := range docs {
		if _, made := doc[0].Value.(bson.ObjectID); made {
			doc = doc[1:]
		}
		text, err := bson.MarshalExtJSON(doc, false, false)
		must(t, err)
		got = append(got, string(text))
	}
	if strings.Join(got, ",") != want {
		t.Errorf("the collection holds\n%s\nwant\n%s", strings.Join(got, ","), want)
	}
}

// change is a case that starts with some documents and leaves others.
type change struct {
	steptest.Case
	from, to string
}

func (s *server) run(t *testing.T, stepType string, changes ...change) {
	for _, c := range changes {
		t.Run(c.Name, func(t *testing.T) {
			c.Type, c.Before, c.After = stepType, func() { s.fill(t, c.from) }, func() { s.holds(t, c.to) }
			if c.Want == "" && c.WantErr == "" {
				c.Want = c.Input
			}
			c.Check(t)
		})
	}
}

func TestSteps(t *testing.T) {
	s := start(t)
	t.Run("connection", s.testConnection)
	t.Run("input", s.testInput)
	t.Run("insert", s.testInsert)
	t.Run("update", s.testUpdate)
	t.Run("delete", s.testDelete)
	t.Run("retries", s.testRetries)
	t.Run("large documents", s.testLargeDocuments)
	t.Run("-maxerrors", s.testMaxErrors)
	t.Run("indexes", s.testIndexes)
}

func (s *server) testConnection(t *testing.T) {
	s.fill(t, `{"_id":1}`)
	s.command(t, "shop", `{"createUser":"loader","pwd":"`+secret+`","roles":["readWrite"]}`)
	uri := "use_connection_string=Y|connection_string=mongodb://loader:" + secret + "@127.0.0.1:" + s.port
	for tags, wantErr := range map[string]string{
		"auth_user=loader|auth_password=" + secret + "|auth_mech=SCRAM-SHA-1|socket_timeout=60000": "",
		`read_preference=nearest|tag_sets={"dc":"east"}#@#{}|use_all_replica_members=Y`:            "",
		uri + "/shop|port=1": "", uri + "/other": "cannot connect", uri + "/?authMechanism=MONGODB-AWS": "MONGODB-AWS is not supported",
		uri + "/?connectTimeoutMS=x": "cannot connect", "auth_user=loader|auth_password=wrong-one": "uthentication failed",
		"auth_user=loader|auth_database=other|auth_password=" + secret: "uthentication failed",
		"connect_timeout=50|port=" + servertest.Ports(t, 1)[0]:         "cannot connect", "connect_timeout=50|use_ssl_socket_factory=Y": "cannot connect",
		uri + "/shop?tls=true&tlsCAFile=" + s.certificate: "",
		"auth_kerberos=Y": "auth_kerberos", "db_name=${NONE}": `"NONE"`, "read_preference=any": "read preference",
	} {
		got := steptest.Case{Type: "MongoDbInput", Settings: s.settings(tags)}.Outcome(steptest.Modes()[0])
		if wantErr == "" && (got.Err != nil || !strings.Contains(string(got.Tables["Output"]), "_id")) ||
			wantErr != "" && (got.Err == nil || !strings.Contains(got.Err.Error(), wantErr)) || strings.Contains(got.Log, secret) {
			t.Errorf("%s gives %v\n%s", tags, got.Err, got.Log)
		}
	}
}
