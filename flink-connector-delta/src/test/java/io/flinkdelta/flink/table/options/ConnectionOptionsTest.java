package io.flinkdelta.flink.table.options;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.flinkdelta.common.error.Secret;
import io.flinkdelta.services.unity.UnityLogin;
import io.flinkdelta.testing.Sql;
import java.net.URI;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.util.ExceptionUtils;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No test here reaches a server. Each fails before its first request, or makes none. */
class ConnectionOptionsTest {
    private static final String SECRET = "hunter2";

    private static Map<String, String> options(String text) {
        return Stream.of(text.replace("\\n", "\n").split(";"))
                .map(option -> option.split("=", 2))
                .collect(Collectors.toMap(option -> option[0], option -> option[1]));
    }

    private static CatalogOptions unity(String text, Configuration configuration) {
        return new CatalogOptions(options("metastore=Unity;unity.catalog=main;" + text), configuration);
    }

    @ParameterizedTest
    @CsvSource({
        "dbc-1.example, https://dbc-1.example",
        "HTTPS://dbc-1.example/?o=123#job, https://dbc-1.example",
        "' http://uc.example:8080/api/2.1/unity-catalog/ ', http://uc.example:8080",
        "http://uc.example/behind/proxy//, http://uc.example/behind/proxy"
    })
    void anAddressIsTakenAsPeoplePasteIt(String typed, URI uri) {
        assertThat(unity("uri=" + typed, new Configuration())
                        .unityApi()
                        .server()
                        .uri())
                .isEqualTo(uri);
    }

    @ParameterizedTest
    @CsvSource({
        "endpoint=h, flink.db.t",
        "uri=h;unitycatalog.name=main;table_name=orders, main.db.orders",
        "uri=h;unity.table=shop.orders, flink.shop.orders",
        "uri=h;unitycatalog.name=label;unitycatalog.table_name= `main`.shop.orders, main.shop.orders"
    })
    void aNameIsCompletedFromTheFlinkTables(String typed, String name) {
        assertThat(UnityOptions.tableName(
                        UnityOptions.withFullName(options(typed), ObjectIdentifier.of("flink", "db", "t"))))
                .hasToString(name);
    }

    @Test
    void aTokenEndpointKeepsItsSlashAndItsQuery() {
        String url = "https://login.example/token/?p=policy";

        assertThat(unity(
                                "uri=h;unity.oauth.client-id=id;unity.oauth.client-secret=s;unity.oauth.uri=" + url,
                                new Configuration())
                        .unityApi()
                        .login())
                .isEqualTo(new UnityLogin.OAuth(URI.create(url), "id", new Secret("s"), "all-apis"));
    }

    @Test
    void aConfiguredTokenGoesOnlyToItsHost() {
        Configuration configuration = Configuration.fromMap(Map.of("delta.secrets.uc.example.unity.token", SECRET));

        assertThat(unity("uri=https://UC.example:8443/", configuration)
                        .unityApi()
                        .login())
                .isEqualTo(new UnityLogin.Token(new Secret(SECRET)));
        assertThat(unity("uri=https://uc.example.other", configuration)
                        .unityApi()
                        .login())
                .isEqualTo(new UnityLogin.None());
        assertThat(unity("uri=https://uc.example", configuration).unityApi().toString())
                .doesNotContain(SECRET);
    }

    @Test
    void glueLendsItsIdentityToS3UnlessS3HasOptions() {
        String glue = "metastore=glue;glue.region=CN-north-1;glue.access-key=id;glue.secret-key=" + SECRET;
        CatalogOptions alone = new CatalogOptions(options(glue), new Configuration());

        assertThat(alone.glueClient().server().uri()).hasToString("https://glue.cn-north-1.amazonaws.com.cn");
        assertThat(alone.tableDefaults())
                .isEqualTo(options("s3.region=cn-north-1;s3.access-key=id;s3.secret-key=" + SECRET));
        assertThat(new CatalogOptions(options(glue + ";s3.region=r"), new Configuration()).tableDefaults())
                .isEqualTo(options("s3.region=r"));
    }

    private static void assertRefused(ThrowingCallable statement, String message) {
        assertThat(ExceptionUtils.stringifyException(catchThrowable(statement)))
                .contains(message)
                .doesNotContain(SECRET);
    }

    private static String with(String typed) {
        return options(typed).entrySet().stream()
                .map(option -> "'%s' = '%s'".formatted(option.getKey(), option.getValue()))
                .collect(joining(", ", " WITH (", ")"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            scan.version=1                                                       | 'path' is missing
            path=s3://lake/t                                                     | To read S3 without a plugin, set 's3.region'
            path=s3://lake/t;s3.access-key=id                                    | 'delta.secrets.id.s3.secret-key'
            path=s3://lake/t;s3.secret-key=hunter2                               | 's3.secret-key' = '******' needs 's3.access-key'
            path=s3://lake/t;s3.access-key=a;s3.secret-key=hunter2;s3.secret.key=b | two spellings of one option
            path=s3://lake/t;s3.region=x.example/                                | must be a region
            path=s3://lake/t;s3.endpoint=ftp://host                              | must be an address
            path=/t;unity.table=a.b.c                                            | contradict
            unity.table=a.b.c;unity.token=hunter2                                | needs 'uri'
            uri=http://me:hunter2@127.0.0.1:1                                    | without a password
            uri=127.0.0.1:1;unity.table=a.b.c.d                                  | must be a name such as catalog.schema.table
            uri=127.0.0.1:1;unity.table=a.b.c/../d                               | must be a name such as catalog.schema.table
            uri=127.0.0.1:1;token=hunter2\\nHost: other                           | 'token' is '******', but it must be one word
            uri=127.0.0.1:1;token=hunter2;unity.oauth.client-id=id               | contradict
            uri=127.0.0.1:1;unity.oauth.client-secret=hunter2                    | needs 'unity.oauth.uri'
            uri=127.0.0.1:1;s3.access-key=id;s3.secret-key=hunter2               | set 'credentials.source' to 'ambient'
            """)
    void aTablesMistakeIsExplainedWithoutItsSecret(String typed, String message) {
        assertRefused(
                () -> Sql.batch()
                        .run(
                                "CREATE TABLE t (id BIGINT)" + with("connector=delta;" + typed),
                                "EXPLAIN SELECT * FROM t"),
                message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            default-database=shop                                     | 'warehouse' is missing
            metastore=iceberg;unity.token=hunter2                     | must be one of filesystem, glue, hive, unity
            warehouse=/lake;unity.token=hunter2                       | has no meaning with 'metastore' = 'FILESYSTEM'
            metastore=unity;uri=127.0.0.1:1;unity.tokne=hunter2       | no option 'unity.tokne'. The nearest are `unity.token`
            metastore=unity;uri=127.0.0.1:1;unity.token=hunter2       | needs 'unity.catalog'
            metastore=unity;unity.catalog=main                        | needs 'uri'
            metastore=hive;uri=http://127.0.0.1:1                     | must be thrift://host:port
            metastore=hive;s3.region=a;table-default.s3.region=b      | contradict
            metastore=glue;glue.region=r;glue.secret-key=hunter2      | needs 'glue.access-key'
            """)
    void aCatalogsMistakeIsExplainedWithoutItsSecret(String typed, String message) {
        assertRefused(() -> Sql.batch().run("CREATE CATALOG lake" + with("type=delta;" + typed)), message);
    }
}
