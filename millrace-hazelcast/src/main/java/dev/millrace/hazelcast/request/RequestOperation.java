package dev.millrace.hazelcast.request;

import static java.util.Objects.requireNonNull;

import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.IdentifiedDataSerializable;
import com.hazelcast.spi.impl.executionservice.ExecutionService;
import com.hazelcast.spi.impl.operationservice.CallStatus;
import com.hazelcast.spi.impl.operationservice.Offload;
import com.hazelcast.spi.impl.operationservice.Operation;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one Hazelcast operation that carries every {@link GridRequest}. */
final class RequestOperation extends Operation implements IdentifiedDataSerializable {
    static final int FACTORY = 0x4d494c;

    private @Nullable GridRequest<?> request;
    private @Nullable QueryShare share;
    private @Nullable Message response;

    RequestOperation() {}

    RequestOperation(GridRequest<?> request) {
        this(request, null);
    }

    /** @param share null unless the request is part of a query */
    RequestOperation(GridRequest<?> request, @Nullable QueryShare share) {
        this.request = request;
        this.share = share;
        setServiceName(MemberService.NAME);
    }

    @Override
    public CallStatus call() {
        if (!(request instanceof RunPlan || request instanceof IndexCheck)) {
            run();
            return CallStatus.RESPONSE;
        }
        // A scan must not hold one of the few threads that serve all other calls.
        return new Offload(this) {
            @Override
            public void start() {
                executionService.execute(ExecutionService.QUERY_EXECUTOR, RequestOperation.this::runAndRespond);
            }
        };
    }

    @Override
    public void run() {
        response = new Message(requireNonNull(request).serve(getService()));
    }

    private void runAndRespond() {
        try {
            if (share == null) {
                run();
                sendResponse(response);
            } else {
                share.run(
                        () -> getNodeEngine().getClusterService().getMember(getCallerUuid()) == null,
                        this::run,
                        () -> sendResponse(response));
            }
        } catch (RuntimeException | Error e) {
            sendResponse(e);
        }
    }

    @Override
    public @Nullable Message getResponse() {
        return response;
    }

    @Override
    public int getFactoryId() {
        return FACTORY;
    }

    @Override
    public int getClassId() {
        return 0;
    }

    @Override
    protected void writeInternal(ObjectDataOutput out) throws IOException {
        out.writeObject(new Message(Arrays.asList(request, share)));
    }

    @Override
    protected void readInternal(ObjectDataInput in) throws IOException {
        var parts = (List<?>) requireNonNull(in.<Message>readObject().content());
        request = (GridRequest<?>) parts.get(0);
        share = (QueryShare) parts.get(1);
    }
}
