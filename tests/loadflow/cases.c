/* MATPOWER cases and branch tables, as they are written and miswritten. */
#include "tests/loadflow/networks.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define BUS_TAIL " 0 0 1 1 0 10 1 1.1 0.9"

/* Eleven lines. */
static const char CASE[] = "function mpc = small % a comment\n"
                           "mpc.version = '2'; mpc.baseMVA = 50/5;\n"
                           "mpc.bus = [\n"
                           "  7 1 100 -20" BUS_TAIL "\n"
                           "  3, 3, 0, 0," BUS_TAIL ";\n"
                           "];\n"
                           "mpc.gen = [3 0 0 Inf -Inf 1.02 ...  more\n 100 1];\n"
                           "mpc.branch = [3 7 1 2 0 0 0 0 0 0 1];\n"
                           "mpc.bus_name = { 'it''s % }'; \"b\" };\n"
                           "[PQ, PV, ~, NONE, BUS_I, BUS_TYPE, PD, QD] = idx_bus;\n";

static coppice_status read_text(const char *start, const char *rest, double kv,
                                coppice_network **net)
{
    char text[2048];
    snprintf(text, sizeof text, "%s%s", start, rest);
    describe_case("%s", rest);
    coppice_network_read_options options = {sizeof options, .base_kv = kv};
    return coppice_read_network(file_holding(text), &options, net);
}

static void statements_are_worked_out(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        double mw; /* at the first bus */
    } scripts[] = {
        {"", 100},
        {"mpc.bus(:, [PD QD]) = mpc.bus(:, [PD, QD]) / 1e3;", 0.1},
        {"mpc.bus(:, PD:QD) = 2 .* mpc.bus(:, PD:QD)\nend\n", 200},
        {"x = [1 -2 - 3, +4]; mpc.bus(1, PD) = x(1, 2) * x(1, end);", -20},
        {"mpc.bus(end - 1, PD) = -2^2 + 2^-1 + 2^3^2;", 60.5},
        {"mpc.bus(1, 3) = 1.5-120;", -118.5},
        {"mpc.bus(1, 3) = 6./[sqrt(4) * cos(0)];", 3},
        {"mpc.bus([2 1], :) = mpc.bus; mpc.bus([2 1], :) = mpc.bus;", 100},
        {"%{\nmpc.bus(1, 3) = 1;\n%}\ndefine_constants; mpc.bus(1, PD) = BR_STATUS;", 11},
        {"mpc.bus(:, PD) = 7 * ones(size(mpc.bus, 1), 1) + zeros(2, 1);", 7},
        {"mpc.bus(1, PD) = [1 2] * [3 4; 5 6] * ones(2) * [1; 10];", 319},
        {"mpc.bus(1, PD) = size(ones(size(mpc.bus))) * [100; 1];", 213},
        {"x = [[1; 2] zeros(2) zeros(0, 3) [3; 4]]; mpc.bus(1, PD) = [1 10] * x * [1; 5; 5; 100];",
         4321},
        {"mpc.dcline = zeros(0, 17); mpc.bus(1, PD) = zeros(1, 0) * ones(-1, 1);", 0},
        {"mpc.bus = [9 1 5 0" BUS_TAIL "; mpc.bus];", 5}};
    for (size_t s = 0; s < COUNT_OF(scripts); s++) {
        coppice_network *net = NULL;
        EXPECT_OK(read_text(CASE, scripts[s].text, 0, &net));
        EXPECT_NEAR(net->load_kw[0], 1000 * scripts[s].mw, 1e-9);
        int32_t slack = net->from[0];
        EXPECT(net->base_mva == 10 && strcmp(net->name[slack], "3") == 0 &&
                   net->kind[slack] == COPPICE_SLACK_BUS && net->voltage_pu[slack] == 1.02,
               "the slack is misread");
        coppice_network_free(net);
    }
}

static void expect_fault(const char *start, const char *const fault[2], double kv)
{
    coppice_network *net = NULL;
    EXPECT(read_text(start, fault[0], kv, &net) != COPPICE_OK && net == NULL, "it is accepted");
    EXPECT(strstr(coppice_last_message(), fault[1]) != NULL, "%s", coppice_last_message());
}

static void other_statements_are_errors(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"mpc = scale_load(2, mpc);", "line 12: \"scale_load\""},
        {"system('true')", "line 12: \"system\""},
        {"\nif 1\nend", "line 13: \"if\""},
        {"mpc.bus(3, PD) = 1;", "index 3"},
        {"mpc.bus(1, :) = [];", "differ in size"},
        {"mpc.bus(5) = 1;", "line 12"},
        {"x = mpc.bus';", "not understood"},
        {"x = mpc.bus * mpc.bus;", "between matrices"},
        {"x = 2i;", "not understood"},
        {"x = [1.2.3];", "not understood"},
        {"x = [1 2\n3];", "line 13: the row has 1"},
        {"x = [1 2\n", "line 12 is never closed"},
        {"x = 1 +\n2", "line ends"},
        {"x = 1:1e12;", "far more"},
        {"x = ones(1e5);", "far more"},
        {"x = zeros(0, Inf);", "far more"},
        {"x = ones(500) * ones(500);", "far more"},
        {"x = ones(1.5, 2);", "whole numbers"},
        {"x = zeros([1 2], 2);", "whole numbers"},
        {"x = [ones(2) 1];", "same number of rows"},
        {"return\nmpc.bus(1, PD) = 1;", "follows"},
        {"mpc.bus(1, PD) = 0/0;", "line 4"},
        {"mpc.bus(2, 1) = 7;", "earlier bus"},
        {"mpc.branch(1, 2) = 8;", "is no bus"},
        {"mpc.gen(1, 8) = 0;", "no slack"},
        {"mpc.dcline = [1 2];", "DC lines"},
        {"mpc.storage = [1 2];", "storage units"},
        {"mpc.gen = [mpc.gen; 3 0 0 1 -1 1.03 100 1];", "1.03, in row 2 and column 6"},
        {"mpc.branch = [3 7];", "11 columns"}};
    for (size_t f = 0; f < COUNT_OF(faults); f++) {
        expect_fault(CASE, faults[f], 0);
    }
    for (size_t depth = 100; depth <= 101; depth++) {
        char nested[400] = "x = ";
        memset(nested + 4, '(', depth);
        nested[4 + depth] = '1';
        memset(nested + 5 + depth, ')', depth);
        coppice_network *net = NULL;
        EXPECT_STATUS(read_text(CASE, nested, 0, &net),
                      depth > 100 ? COPPICE_LIMIT_EXCEEDED : COPPICE_OK);
        coppice_network_free(net);
    }
}

/* The second is a quarter of the way along its capability curve, and the third is off. */
static void generators_keep_their_rows(void **state)
{
    (void)state;
    coppice_network *net = NULL;
    EXPECT_OK(read_text(CASE,
                        "mpc.gen = [3 0 0 Inf -Inf 1 100 1 0 0 0 0 0 0 0 0\n"
                        "7 1 2 9 -3 1 100 1 0 0 0 4 -8 8 -4 4\n"
                        "7 1 2 1 -1 1 100 0 0 0 0 0 0 0 0 0];",
                        0, &net));
    EXPECT(net->generators == 3 && net->generator_bus[0] == 1 && net->generator_bus[1] == 0 &&
               !net->generator_is_off[1] && net->generator_is_off[2],
           "the rows are misread");
    EXPECT(net->generator_highest_kvar[0] == INFINITY && net->generator_highest_kvar[1] == 7000 &&
               net->generator_lowest_kvar[1] == -3000,
           "the limits are misread");
    EXPECT(net->generation_kvar[0] == 2000 && net->generator_part_kvar[1] == 2000 &&
               net->generator_part_kvar[2] == 0,
           "the load bus's kvar are misread");
    coppice_network_free(net);
}

static void tables_read_alike(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "from,to,r_ohm,x_ohm,p_kw,q_kvar,status\n1,2,0.5,1,10,5,1\n2,3,1,1,20.5,0,1\n3,1,2,2,0,0,"
        "0\n",
        "Table 1: from a paper\r\n\r\nNo;From;To;R (\xce\xa9);X (Ohm);P (kW);Q (kVAr);Status\r\n"
        "1;1;2;0,5;1;10;5;Closed\r\n;;;;;;;\r\n2;2;3;1;1;20,5;0;closed\r\n3;3;1;2;2;-;;OPEN\r\n",
        "to  from  status  x_ohm  r_ohm  q_kvar  p_kw\n2.0 1.0 yes 1 5e-1 5 10\n3 2 true 1 1 0 "
        "20.5\n1 3 no 2 2 0 0"};
    for (size_t t = 0; t < COUNT_OF(texts); t++) {
        coppice_network *net = NULL;
        EXPECT_OK(read_text("", texts[t], 10, &net));
        EXPECT(net->buses == 3 && net->branches == 3 && net->kind[0] == COPPICE_SLACK_BUS &&
                   strcmp(net->name[1], "2") == 0,
               "the buses are misread");
        EXPECT(!net->is_open[1] && net->is_open[2] && net->load_kw[2] == 20.5 &&
                   net->load_kvar[1] == 5,
               "the rows are misread");
        EXPECT_NEAR(net->r_pu[0] * 100 / net->base_mva, 0.5, 1e-15);
        coppice_network_free(net);
    }
}

static void faults_of_tables_are_named(void **state)
{
    (void)state;
    static const char HEADER[] = "from,to,r_ohm,x_ohm,p_kw,q_kvar\n";
    static const char *const faults[][2] = {
        {"", "no branch"},
        {"1,2,1,1,,1\n", "line 2: a value is missing: the cell under \"p_kw\""},
        {"1,2,1,1,1,1\n2,3,1,1", "line 3: a value is missing"},
        {"1,2,1,1,1,1\n3,2,1,1,5,5\n3,4,1,1,1,1\n", "line 3: no row leads to bus 3"},
        {"1,2,0,5,1,1,1\n", "7 columns"},
        {"1,2,-1,1,1,1\n", "line 2: the resistance is negative"},
        {"1,2,nan,1,1,1\n", "line 2"},
        {"1,2,1,1,1,1\n3,3,1,1,1,1\n", "line 3: the branch has the same bus"},
        {",,ohm,ohm,MW,Mvar\n1,2,1,1,1,1\n", "line 2: the unit \"MW\""},
        {"1,n/a,1,1,1,1\n", "no bus"},
        {"1,2,1,1,\"1,500\",1\n", "thousands"},
        {"1,2,1,1,7,7\n1,3,1,1,1,1\n3,2,1,1,7,7\n", "line 4: bus 2 has the same load"}};
    for (size_t f = 0; f < COUNT_OF(faults); f++) {
        expect_fault(HEADER, faults[f], 10);
    }
    expect_fault(HEADER, (const char *[]){"1,2,1,1,1,1\n", "--kv"}, 0);
    expect_fault(HEADER, (const char *[]){"1,2,1,1,1,1\n", "12660 V is 12.66"}, 12660);
    expect_fault("", (const char *[]){"from,to,r,x,p_kw,q_kvar\n", "no column r_ohm"}, 10);
    expect_fault(
        "", (const char *[]){"from,to,R (\xc2\xb5\xce\xa9),x_ohm,p_kw,q_kvar\n", "no column r_ohm"},
        10);
    expect_fault("", (const char *[]){"1,2,1,1,1,1\n", "no header"}, 10);
    expect_fault(CASE, (const char *[]){"", "its own voltages"}, 10);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(statements_are_worked_out), cmocka_unit_test(other_statements_are_errors),
    cmocka_unit_test(generators_keep_their_rows), cmocka_unit_test(tables_read_alike),
    cmocka_unit_test(faults_of_tables_are_named)};

const test_group cases_group = {"cases", tests, COUNT_OF(tests), NULL};
