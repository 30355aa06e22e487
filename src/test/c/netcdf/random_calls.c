// Defines, writes and reads small files at random, and prints every status: random_calls FIRST_SEED END_SEED.
#include <netcdf.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { PHASES = 3, MOST = 32, MOST_RANK = 3, MOST_VALUES = 4096 };

struct dimension {
    int group, id, length; // zero is unlimited
};

struct variable {
    int group, id, rank;
    const struct dimension *dimensions[MOST_RANK];
};

struct file {
    int mode, group_count, dimension_count, variable_count;
    int groups[MOST];
    struct dimension dimensions[MOST];
    struct variable variables[MOST];
};

static unsigned long state;

static int below(int end) {
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    return (int)((state >> 33) % (unsigned long)end);
}

static bool one_in(int count) { return below(count) == 0; }

static int show(const char *call, int status) {
    printf("%s %d\n", call, status);
    return status;
}

static const char *named(const char *prefix, long number, const char *suffix) {
    static char name[32];
    snprintf(name, sizeof name, "%s%ld%s", prefix, number, suffix);
    return name;
}

static void define_dimension(struct file *file) {
    int number = file->dimension_count++;
    struct dimension *new = &file->dimensions[number];
    new->length = number == 0 || (file->mode == NC_NETCDF4 && one_in(5)) ? 0 : 3 + below(12);
    new->group = file->groups[number < 3 ? 0 : below(file->group_count)];
    show("dimension", nc_def_dim(new->group, named("d", number, ""), (size_t)new->length, &new->id));
}

static const struct dimension *pick_dimension(const struct file *file, int group, bool first) {
    for (;;) {
        const struct dimension *found = &file->dimensions[first && one_in(2) ? 0 : below(file->dimension_count)];
        bool visible = found->group == group || found->group == file->groups[0];
        if (visible && (first || found->length > 0 || file->mode == NC_NETCDF4)) {
            return found;
        }
    }
}

static void define_variable(struct file *file) {
    nc_type type = (nc_type[]){NC_FLOAT, NC_DOUBLE, NC_SHORT, NC_INT}[below(4)];
    struct variable new = {.group = file->groups[below(file->group_count)]};
    new.rank = below(MOST_RANK + 1);
    int ids[MOST_RANK] = {0};
    for (int i = 0; i < new.rank; i++) {
        new.dimensions[i] = pick_dimension(file, new.group, i == 0);
        ids[i] = new.dimensions[i]->id;
    }
    bool coordinate = new.rank == 1 && new.dimensions[0]->group == new.group;
    const char *name =
        coordinate ? named("d", new.dimensions[0] - file->dimensions, "") : named("v", file->variable_count, "");
    if (show("variable", nc_def_var(new.group, name, type, new.rank, ids, &new.id)) != NC_NOERR) {
        return;
    }
    if (one_in(3)) {
        show("fill", nc_put_att_double(new.group, new.id, "_FillValue", type, 1, &(double){-9}));
    }
    if ((file->mode & NC_NETCDF4) != 0 && new.rank > 0 && one_in(3)) {
        show("deflate", nc_def_var_deflate(new.group, new.id, 1, 1, 1));
    }
    file->variables[file->variable_count++] = new;
}

static void move_values(const struct variable *variable, bool writing, double *values) {
    size_t start[MOST_RANK] = {0};
    size_t count[MOST_RANK] = {0};
    ptrdiff_t stride[MOST_RANK] = {0};
    size_t total = 1;
    bool whole = one_in(2);
    for (int i = 0; i < variable->rank; i++) {
        int length = variable->dimensions[i]->length;
        int first = length == 0 ? below(4) : whole ? 0 : below(length);
        int step = (length == 0 || !whole) && one_in(4) ? 2 : 1;
        start[i] = (size_t)first;
        stride[i] = step;
        count[i] = (size_t)(length == 0 ? 1 + below(3) : whole ? length : 1 + below((length - 1 - first) / step + 1));
        total *= count[i];
    }
    for (size_t i = 0; i < total; i++) {
        values[i] = below(999);
    }
    if (writing) {
        values[total / 2] = one_in(15) ? 1e300 : 1;
        show("put", nc_put_vars_double(variable->group, variable->id, start, count, stride, values));
    } else if (show("get", nc_get_vars_double(variable->group, variable->id, start, count, stride, values)) == 0) {
        double digest = 0;
        for (size_t i = 0; i < total; i++) {
            digest += values[i] * (double)(i + 1);
        }
        printf("%.17g\n", digest);
    }
}

static void run_phase(struct file *file, bool first, double *values) {
    int root = file->groups[0];
    if (file->mode == NC_NETCDF4 && one_in(2)) {
        int parent = file->groups[below(file->group_count)];
        show("group", nc_def_grp(parent, named("g", file->group_count, ""), &file->groups[file->group_count]));
        file->group_count++;
    }
    for (int left = below(2) + (first ? 3 : 0); left > 0; left--) {
        define_dimension(file);
    }
    for (int left = 1 + below(3); left > 0; left--) {
        define_variable(file);
    }
    if (file->mode != NC_NETCDF4 || one_in(2)) {
        show("enddef", nc_enddef(root));
    }
    for (int left = 1 + below(5); left > 0; left--) {
        if (one_in(10)) {
            show("sync", nc_sync(root));
        }
        move_values(&file->variables[below(file->variable_count)], !one_in(4), values);
    }
}

int main(int count, char **arguments) {
    double *values = malloc(MOST_VALUES * sizeof *values);
    for (long seed = strtol(arguments[1], NULL, 0); seed < strtol(arguments[count - 1], NULL, 0); seed++) {
        printf("seed %ld\n", seed);
        state = (unsigned long)seed * 7919 + 1;
        int modes[] = {0, NC_NETCDF4, NC_64BIT_DATA, NC_NETCDF4, NC_NETCDF4 | NC_CLASSIC_MODEL};
        struct file file = {.mode = modes[seed % 5], .group_count = 1};
        show("create", nc_create(named("", seed, ".nc"), file.mode, file.groups));
        run_phase(&file, true, values);
        for (int phase = 1; phase < PHASES; phase++) {
            show("redef", nc_redef(file.groups[0]));
            run_phase(&file, false, values);
        }
        show("close", nc_close(file.groups[0]));
    }
    free(values);
    return 0;
}
