function mpc = three
%{
Three buses, in kW and ohms.
%}
mpc.version = '2';
mpc.baseMVA = 10;
mpc.bus = [
	1	3	0	0	0	0	1	1	0	12.66	1	1	1;
	2	1	100.5	60	0	0	1	1	0	12.66	1	1.1	0.9;
	7	1	1200	sqrt(16)*10	0	0	1	1	0	12.66	1	1.1	0.9;
];
mpc.gen = [1, 0, 0, Inf, -10, 1, 100, 1, 10, 0];
mpc.branch = [
	1	2	0.09	0.05	0	0	0	0	0	0	1	-360	360;
	2	7	0.49	0.25	0	0	0	0	0	0	1 ...
	-360	360;
];
mpc.bus_name = {'sub'; "mill"; 'farm'};
define_constants;
[PQ, PV, REF, NONE, BUS_I, BUS_TYPE, PD, QD] = idx_bus;
z = mpc.bus(1, BASE_KV)^2 / mpc.baseMVA; % ohms
mpc.branch(1:end, [BR_R BR_X]) = mpc.branch(:, [BR_R BR_X]) ./ z;
mpc.bus(:, [PD, QD]) = mpc.bus(:, [PD, QD]) / 1e3;
end
