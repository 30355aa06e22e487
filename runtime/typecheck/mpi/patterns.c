#include "typecheck/mpi/patterns.h"

#include "typecheck/host.h"
#include "typecheck/mpi/channels.h"
#include "typecheck/mpi/communicators.h"

// A call as this rank sees it. Without peers, MPI will refuse it.
struct scene {
    struct collective call;
    const struct context *context;
    int64_t tag;
    int rank, size, peers, is_inter;
};

static struct scene scene_of(struct collective call) {
    struct scene scene = {.call = call};
    if (communicator_is_null(call.communicator)) {
        return scene;
    }
    struct context *context = context_for_collectives(call.communicator);
    scene.context = context;
    scene.tag = context == NULL ? 0 : INT64_MIN + (int64_t)context->collectives++;
    PMPI_Comm_rank(call.communicator, &scene.rank);
    PMPI_Comm_size(call.communicator, &scene.size);
    PMPI_Comm_test_inter(call.communicator, &scene.is_inter);
    scene.peers = scene.size;
    if (scene.is_inter) {
        PMPI_Comm_remote_size(call.communicator, &scene.peers);
    }
    return scene;
}

static struct part slot(struct slots all, int i) {
    int count = all.counts == NULL ? all.count : all.counts[i];
    // An empty slot's datatype need not be valid.
    struct part part = part_from(count, count == 0 ? MPI_BYTE : all.types == NULL ? all.type : all.types[i]);
    part.offset = all.addresses != NULL       ? all.addresses[i]
                  : all.displacements == NULL ? (int64_t)i * count * part.stride
                  : all.types == NULL         ? all.displacements[i] * part.stride
                                              : all.displacements[i];
    return part;
}

typedef void buffer_checker(struct caller caller, const void *buffer, struct part part);

static void check_slot(const struct scene *scene, buffer_checker *check, struct slots all, struct part part) {
    // A displacement in bytes may lead to another object.
    uintptr_t buffer = (uintptr_t)all.buffer + (all.types == NULL ? 0 : (uintptr_t)part.offset);
    part.offset = all.types == NULL ? part.offset : 0;
    check(scene->call.caller, (const void *)buffer, part);
}

static void check_slots(const struct scene *scene, buffer_checker *check, struct slots all, int count) {
    if (all.buffer == MPI_IN_PLACE) {
        return;
    }
    if (all.counts == NULL) {
        check(scene->call.caller, all.buffer, part_from((int64_t)all.count * count, all.type));
    }
    for (int i = 0; all.counts != NULL && i < count; i++) {
        check_slot(scene, check, all, slot(all, i));
    }
}

static bool compares(const struct scene *scene, int peer, struct part part) {
    return scene->context != NULL && part.shape != NULL && peer >= 0 && peer < scene->peers;
}

static void tell(const struct scene *scene, int peer, struct part part) {
    if (compares(scene, peer, part)) {
        struct channel_key key = {scene->context->id, scene->rank, scene->tag};
        struct note note = note_of(key, part, scene->call.caller.site);
        channels_announce(&note, scene->context->world_ranks[peer]);
    }
}

// A rank tells all before it expects any.
static void expect(const struct scene *scene, int peer, struct part part) {
    if (compares(scene, peer, part)) {
        channels_expect((struct channel_key){scene->context->id, peer, scene->tag}, scene->call.caller, part,
                        scene->call.blocks);
    }
}

// What all must agree on is compared around a ring, at one note a rank.
static void agree(const struct scene *scene, struct part part) {
    if (scene->size > 1) {
        tell(scene, (scene->rank + 1) % scene->size, part);
        expect(scene, (scene->rank + scene->size - 1) % scene->size, part);
    }
}

static bool is_root(const struct scene *scene, int root) {
    return scene->peers > 0 && root == (scene->is_inter ? MPI_ROOT : scene->rank);
}

static bool is_leaf(const struct scene *scene, int root, struct slots own) {
    return root >= 0 && root < scene->peers && own.buffer != MPI_IN_PLACE;
}

static void tell_each(const struct scene *scene, struct slots all, bool first_only, int except) {
    for (int peer = 0; peer < scene->peers; peer++) {
        tell(scene, peer == except ? MPI_PROC_NULL : peer, slot(all, first_only ? 0 : peer));
    }
}

static void expect_each(const struct scene *scene, struct slots all, int except) {
    for (int peer = 0; peer < scene->peers; peer++) {
        expect(scene, peer == except ? MPI_PROC_NULL : peer, slot(all, peer));
    }
}

static int rank_if_in_place(const struct scene *scene, struct slots own) {
    return !scene->is_inter && own.buffer == MPI_IN_PLACE ? scene->rank : MPI_PROC_NULL;
}

void pattern_broadcast(struct collective call, struct slots values, int root) {
    struct scene scene = scene_of(call);
    if (is_root(&scene, root) || is_leaf(&scene, root, values)) {
        check_slots(&scene, is_root(&scene, root) ? check_reads : check_writes, values, 1);
        if (!scene.is_inter) {
            agree(&scene, slot(values, 0));
        } else if (is_root(&scene, root)) {
            tell_each(&scene, values, true, MPI_PROC_NULL);
        } else {
            expect(&scene, root, slot(values, 0));
        }
    }
}

void pattern_gather(struct collective call, struct slots from, struct slots to, int root) {
    struct scene scene = scene_of(call);
    if (is_leaf(&scene, root, from)) {
        check_slots(&scene, check_reads, from, 1);
        tell(&scene, root, slot(from, 0));
    }
    if (is_root(&scene, root)) {
        check_slots(&scene, check_writes, to, scene.peers);
        expect_each(&scene, to, rank_if_in_place(&scene, from));
    }
}

void pattern_scatter(struct collective call, struct slots from, struct slots to, int root) {
    struct scene scene = scene_of(call);
    if (is_root(&scene, root)) {
        check_slots(&scene, check_reads, from, scene.peers);
        tell_each(&scene, from, false, rank_if_in_place(&scene, to));
    }
    if (is_leaf(&scene, root, to)) {
        check_slots(&scene, check_writes, to, 1);
        expect(&scene, root, slot(to, 0));
    }
}

static void exchange(struct collective call, struct slots from, bool from_each, struct slots to) {
    struct scene scene = scene_of(call);
    bool in_place = from.buffer == MPI_IN_PLACE;
    if (scene.peers == 0) {
        return;
    }
    check_slots(&scene, check_reads, from, from_each ? scene.peers : 1);
    check_slots(&scene, check_writes, to, scene.peers);
    if (!scene.is_inter && to.counts == NULL) {
        tell(&scene, scene.rank, slot(in_place ? to : from, 0));
        agree(&scene, slot(to, 0));
        expect(&scene, scene.rank, slot(to, 0));
        return;
    }
    for (int peer = 0; peer < scene.peers; peer++) {
        tell(&scene, peer, in_place ? slot(to, from_each ? peer : scene.rank) : slot(from, from_each ? peer : 0));
    }
    expect_each(&scene, to, MPI_PROC_NULL);
}

void pattern_gather_to_all(struct collective call, struct slots from, struct slots to) {
    exchange(call, from, false, to);
}

void pattern_all_to_all(struct collective call, struct slots from, struct slots to) { exchange(call, from, true, to); }

static void reduce(const struct scene *scene, const void *from, struct slots to, int root, bool writes) {
    struct slots own = {.buffer = from, .count = to.count, .type = to.type};
    bool gives = root == EVERY_RANK ? scene->peers > 0 : is_leaf(scene, root, own);
    bool takes = root == EVERY_RANK ? scene->peers > 0 : is_root(scene, root);
    if (gives) {
        check_slots(scene, check_reads, own, 1);
    }
    if (takes && (writes || from == MPI_IN_PLACE)) {
        check_slots(scene, check_writes, to, 1);
    }
    if (!scene->is_inter) {
        agree(scene, slot(to, 0));
        return;
    }
    if (gives) {
        root == EVERY_RANK ? tell_each(scene, own, true, MPI_PROC_NULL) : tell(scene, root, slot(own, 0));
    }
    if (takes) {
        expect_each(scene, to, MPI_PROC_NULL);
    }
}

void pattern_reduce(struct collective call, const void *from, struct slots to, int root) {
    struct scene scene = scene_of(call);
    reduce(&scene, from, to, root, true);
}

void pattern_exclusive_scan(struct collective call, const void *from, struct slots to) {
    struct scene scene = scene_of(call);
    reduce(&scene, from, to, EVERY_RANK, scene.rank > 0);
}

void pattern_reduce_scatter(struct collective call, const void *from, struct slots to) {
    struct scene scene = scene_of(call);
    int64_t total = 0;
    if (scene.peers == 0) {
        return;
    }
    for (int i = 0; i < scene.size; i++) {
        total += to.counts == NULL ? to.count : to.counts[i];
    }
    struct part all = part_from(total, to.type);
    check_reads(call.caller, from == MPI_IN_PLACE ? to.buffer : from, all);
    check_writes(call.caller, to.buffer, part_from(to.counts == NULL ? to.count : to.counts[scene.rank], to.type));
    if (!scene.is_inter) {
        agree(&scene, all);
    } else if (scene.rank == 0) {
        tell(&scene, 0, all);
        expect(&scene, 0, all);
    }
}

struct neighbours {
    int in, out;
    int *sources, *targets; // one allocation, with room for weights
};

static struct neighbours neighbours_of(const struct scene *scene) {
    MPI_Comm communicator = scene->call.communicator;
    struct neighbours all = {0};
    int topology = MPI_UNDEFINED;
    int weighted = 0;
    PMPI_Topo_test(communicator, &topology);
    if (topology == MPI_CART) {
        PMPI_Cartdim_get(communicator, &all.in);
        all.out = all.in *= 2;
    } else if (topology == MPI_GRAPH) {
        PMPI_Graph_neighbors_count(communicator, scene->rank, &all.in);
        all.out = all.in;
    } else if (topology == MPI_DIST_GRAPH) {
        PMPI_Dist_graph_neighbors_count(communicator, &all.in, &all.out, &weighted);
    }
    all.sources = host_allocate(((2 * (size_t)(all.in + all.out)) + 1) * sizeof(int));
    all.targets = topology == MPI_DIST_GRAPH ? all.sources + all.in : all.sources;
    for (int i = 0; topology == MPI_CART && i < all.in; i += 2) {
        PMPI_Cart_shift(communicator, i / 2, 1, &all.sources[i], &all.sources[i + 1]);
    }
    if (topology == MPI_GRAPH) {
        PMPI_Graph_neighbors(communicator, scene->rank, all.in, all.sources);
    } else if (topology == MPI_DIST_GRAPH) {
        int *weights = all.targets + all.out;
        PMPI_Dist_graph_neighbors(communicator, all.in, all.sources, weights, all.out, all.targets, weights + all.in);
    }
    return all;
}

// Libraries differ on which message is which if a rank is a neighbour twice, so those are not compared.
static int if_single(const int *ranks, int count, int index) {
    for (int i = 0; i < count; i++) {
        if (i != index && ranks[i] == ranks[index]) {
            return MPI_PROC_NULL;
        }
    }
    return ranks[index];
}

void pattern_neighbours(struct collective call, struct slots from, bool from_each, struct slots to) {
    struct scene scene = scene_of(call);
    if (scene.peers == 0) {
        return;
    }
    struct neighbours all = neighbours_of(&scene);
    for (int i = 0; i < all.out; i++) {
        struct part part = all.targets[i] == MPI_PROC_NULL ? (struct part){0} : slot(from, from_each ? i : 0);
        check_slot(&scene, check_reads, from, part);
        tell(&scene, if_single(all.targets, all.out, i), part);
    }
    for (int i = 0; i < all.in; i++) {
        struct part part = all.sources[i] == MPI_PROC_NULL ? (struct part){0} : slot(to, i);
        check_slot(&scene, check_writes, to, part);
        expect(&scene, if_single(all.sources, all.in, i), part);
    }
    host_free(all.sources);
}
