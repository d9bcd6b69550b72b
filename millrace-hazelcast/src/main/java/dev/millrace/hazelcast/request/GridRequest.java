package dev.millrace.hazelcast.request;

/** What one member asks of another, or of itself. It may be served twice. Each is listed in {@link MessageSerializer}. */
public interface GridRequest<R> {
    R serve(MemberService member);
}
