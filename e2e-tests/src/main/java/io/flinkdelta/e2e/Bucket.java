package io.flinkdelta.e2e;

import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** A new bucket on the server that {@code servers/run} has started on the loopback interface. */
public final class Bucket implements Closeable {
    static final String PORT_VARIABLE = "TEST_S3_PORT";

    static final String KEY = "test-key";
    static final String SECRET = "test-secret";

    private final String name;
    private final S3Client client;

    public Bucket() {
        this(serverPort(), "lake-" + UUID.randomUUID());
    }

    /** Creates a bucket on another S3 server of the loopback interface. */
    Bucket(int port, String name) {
        this.name = name;
        System.setProperty("aws.disableEc2Metadata", "true");
        client = S3Client.builder()
                .endpointOverride(URI.create("http://127.0.0.1:" + port))
                .region(Region.US_EAST_1)
                .forcePathStyle(true)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY, SECRET)))
                .build();
        client.createBucket(request -> request.bucket(name));
    }

    public static int serverPort() {
        return Integer.parseInt(System.getenv(PORT_VARIABLE));
    }

    /**
     * Returns the settings for either of Flink's S3 plugins. They keep a plugin from looking for credentials elsewhere.
     */
    public static Map<String, String> flinkSettings(int port) {
        return Map.of(
                "s3.endpoint", "http://127.0.0.1:" + port,
                "s3.path.style.access", "true",
                "s3.access-key", KEY,
                "s3.secret-key", SECRET,
                "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                "presto.s3.use-instance-credentials", "false",
                "security.delegation.tokens.enabled", "false");
    }

    public String name() {
        return name;
    }

    /** Returns the options with which the connector reads this server without a plugin. */
    public static String options(int port) {
        return "'s3.endpoint' = 'http://127.0.0.1:%d', 's3.access-key' = '%s', 's3.secret-key' = '%s'"
                .formatted(port, KEY, SECRET);
    }

    void delete(String key) {
        client.deleteObject(request -> request.bucket(name).key(key));
    }

    public void put(String key, byte[] bytes) {
        client.putObject(request -> request.bucket(name).key(key), RequestBody.fromBytes(bytes));
    }

    /** Uploads the wanted files below a folder, in the order of their relative paths. */
    public void upload(Path folder, String prefix, Predicate<String> isWanted) throws IOException {
        FolderFiles.<IOException>copy(folder, prefix, (key, bytes) -> {
            if (isWanted.test(key.substring(prefix.length() + 1))) {
                put(key, bytes);
            }
        });
    }

    @Override
    public void close() {
        client.close();
    }
}
