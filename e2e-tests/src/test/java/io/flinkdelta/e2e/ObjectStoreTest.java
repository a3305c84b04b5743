package io.flinkdelta.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.flinkdelta.common.error.Secret;
import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.RequestRunner;
import io.flinkdelta.common.io.RetryPolicy;
import io.flinkdelta.common.io.WrongSizeException;
import io.flinkdelta.services.storage.AwsKeys;
import io.flinkdelta.services.storage.AzureStore;
import io.flinkdelta.services.storage.GcsStore;
import io.flinkdelta.services.storage.ObjectStore;
import io.flinkdelta.services.storage.ObjectStoreFileIO;
import io.flinkdelta.services.storage.ObjectStores;
import io.flinkdelta.services.storage.S3Endpoint;
import io.flinkdelta.services.storage.S3Store;
import java.io.FileNotFoundException;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.function.BiConsumerWithException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the connector's own clients to one contract: S3 on MinIO, Azure on Azurite, and Google Cloud Storage on a mock. */
@Timeout(120)
@Tag("slow")
@EnabledIfEnvironmentVariable(named = AzureContainer.PORT_VARIABLE, matches = "\\d+")
@ParameterizedClass
@ValueSource(strings = {"s3", "azure", "gcs"})
class ObjectStoreTest {
    private static final String ODD_NAME = "a b+c%20&d=é?#.bin";

    @Parameter
    String kind;

    private AutoCloseable resource = () -> {};
    private BiConsumerWithException<String, byte[], Exception> put;
    private Location root;
    private FileIO io;
    private FileIO withWrongSecret;

    private record OneStore(ObjectStore store) implements ObjectStores {
        @Override
        public ObjectStore storeOf(Location file) {
            return store;
        }

        @Override
        public ObjectStore renew(Location file, ObjectStore refused) {
            return null;
        }
    }

    @BeforeEach
    void createTheStore() throws Exception {
        if (kind.equals("s3")) {
            Bucket bucket = new Bucket();
            resource = bucket;
            S3Endpoint endpoint = new S3Endpoint(URI.create("http://127.0.0.1:" + Bucket.serverPort()), null, null);
            use(
                    "s3://" + bucket.name(),
                    bucket::put,
                    Bucket.SECRET,
                    secret -> new S3Store(endpoint, new AwsKeys(Bucket.KEY, secret, null)));
        } else if (kind.equals("azure")) {
            AzureContainer container = new AzureContainer();
            use(
                    container.location(),
                    container::put,
                    AzureContainer.signature("rl", Duration.ofHours(1)),
                    secret -> new AzureStore(AzureContainer.endpoint(), secret));
        } else {
            MockGcs bucket = new MockGcs("made-up");
            MockServer server = new MockServer(bucket);
            resource = server;
            use("gs://lake", bucket::put, "made-up", secret -> new GcsStore(URI.create(server.uri()), secret));
        }
    }

    private void use(
            String location,
            BiConsumerWithException<String, byte[], Exception> writer,
            String secret,
            Function<Secret, ObjectStore> store) {
        RequestRunner requests = new RequestRunner(
                new RetryPolicy(0, Duration.ofMillis(1), 2, Duration.ofSeconds(1)), Duration.ofMinutes(1));
        root = Location.parse(location);
        put = writer;
        io = new ObjectStoreFileIO(new OneStore(store.apply(new Secret(secret))), requests);
        withWrongSecret = new ObjectStoreFileIO(new OneStore(store.apply(new Secret(secret + "hunter2"))), requests);
    }

    @AfterEach
    void closeTheStore() throws Exception {
        resource.close();
    }

    @Test
    void itReadsRangesAndWholeFilesOfAnyName() throws Exception {
        byte[] bytes = new byte[(4 << 20) + 10];
        new Random(1).nextBytes(bytes);
        put.accept("t/" + ODD_NAME, bytes);
        put.accept("t/empty", new byte[0]);
        Location file = root.child("t").child(ODD_NAME);

        assertThat(io.status(file)).extracting(FileInfo::name, FileInfo::size).containsExactly(ODD_NAME, (long)
                bytes.length);
        assertThat(io.listFiles(root.child("t"), ""))
                .anyMatch(io.status(file)::isSameFileAs)
                .extracting(FileInfo::name)
                .containsExactly(ODD_NAME, "empty");
        assertThat(io.openStream(file, FileIO.UNKNOWN_SIZE).readAllBytes()).isEqualTo(bytes);
        assertThat(io.openStream(root.child("t/empty"), 0).read()).isEqualTo(-1);
        assertThat(io.openRanges(file, bytes.length).read(1000, 50)).isEqualTo(Arrays.copyOfRange(bytes, 1000, 1050));
    }

    @Test
    void aMissingFileAndAWrongSizeAreToldApart() throws Exception {
        put.accept("t/ten", new byte[10]);
        Location ten = root.child("t/ten");

        assertThat(io.status(root.child("t/te"))).isNull();
        assertThat(io.status(root.child("t"))).isNull();
        assertThat(catchThrowable(() -> io.openStream(root.child("t/te"), 10)))
                .isInstanceOf(FileNotFoundException.class);
        assertThat(List.<ThrowingCallable>of(
                        () -> io.openStream(ten, 9),
                        () -> io.openStream(ten, 11),
                        () -> io.openRanges(ten, 11).read(5, 6),
                        () -> io.openRanges(ten, 30).read(20, 10)))
                .allSatisfy(read -> assertThat(catchThrowable(read))
                        .isInstanceOf(WrongSizeException.class)
                        .hasMessageContaining("has 10 bytes"));
    }

    /** S3 lists 1,000 keys on a page. Azure's pages have 5,000, so they are not crossed here. */
    @Test
    void aListingHasAllPagesOfOneFolder() throws Exception {
        List<String> names = IntStream.range(10_000, kind.equals("s3") ? 11_010 : 10_050)
                .mapToObj(Integer::toString)
                .toList();
        for (String key : Stream.concat(names.stream().map(name -> "t/" + name), Stream.of("t/sub/inner", "t2/other"))
                .toList()) {
            put.accept(key, new byte[1]);
        }

        assertThat(io.listFiles(root.child("t"), "")).extracting(FileInfo::name).isEqualTo(names);
        assertThat(io.listFiles(root.child("t"), "1002"))
                .extracting(FileInfo::name)
                .isEqualTo(kind.equals("azure") ? names : names.subList(20, names.size()));
        assertThat(io.listFolders(root)).containsExactly("t", "t2");
        assertThat(io.listFiles(root.child("none"), "")).isEmpty();
        assertThat(List.of(
                        io.isFolder(root.child("t/sub")),
                        io.isFolder(root.child("t/su")),
                        io.isFolder(root.child("t2/other"))))
                .containsExactly(true, false, false);
    }

    @Test
    void aRefusalNeverPassesForAMissingFileAndShowsNoSecret() {
        Location file = root.child("t/none");

        assertThat(List.<ThrowingCallable>of(
                        () -> withWrongSecret.status(file),
                        () -> withWrongSecret.openStream(file, 1),
                        () -> withWrongSecret.listFiles(file, "")))
                .map(request -> ExceptionUtils.stringifyException(catchThrowable(request)))
                .allSatisfy(trace -> assertThat(trace)
                        .contains("ServiceException", file.toString(), "HTTP 40", "credentials")
                        .doesNotContain("hunter2"));
    }
}
